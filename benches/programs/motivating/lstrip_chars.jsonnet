// Strips all 2,000 characters: slow wherever each step copies the rest of the string.
std.lstripChars(std.repeat('e', 2000), 'e')
