{
  codepoint: std.map(std.codepoint, ['\u0000', 'A', 'é', '😀']),
  char: std.map(std.char, [10, 65, 233, 128512]),
  stringChars: [std.stringChars(''), std.stringChars('aé😀')],
  substr: [std.substr('héllo', 1, 3), std.substr('héllo', 3, 99), std.substr('héllo', 9, 1)],
  case_is_ascii_only: [std.asciiUpper('az é@[`{'), std.asciiLower('AZ É@[`{')],
  equalsIgnoreCase: [std.equalsIgnoreCase('Ab', 'aB'), std.equalsIgnoreCase('a', 'ab')],
  isEmpty: [std.isEmpty(''), std.isEmpty(' ')],
  toString: std.map(std.toString, ['"as is"', ['"quoted"'], null, -0, { a: {} }]),
}
