{ [std.asciiLower(name)]: name for name in ['Web', 'WEB'] }
