KEY = "krendel"
