// A string literal drops the escape after a lone surrogate, and std.parseJson keeps it.
[std.map(std.codepoint, s) for s in ["\ud83d\u2de00", std.parseJson(@'"\ud83d\u2de00"')]]
