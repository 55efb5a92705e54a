"""Another site's threads, read from files and stored as closed scenes."""
