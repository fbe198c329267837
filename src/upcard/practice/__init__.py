"""Tables to sit at: objects for Python, and the practice game that the terminal and the browser share."""
