"""Times whole blindspot commands beside their fastest peers."""
