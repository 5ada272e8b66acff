local count = 1; cuont
