ACCOUNTS = ["creator", "player1", "player2", "player3", "player4", "creator2", "stranger"]
