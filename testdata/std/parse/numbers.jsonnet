{
  parseInt: std.map(std.parseInt, ['0', '-12', '007', '9007199254740991']),
  parseOctal: std.map(std.parseOctal, ['0', '755', '0010']),
  parseHex: std.map(std.parseHex, ['0', 'ff', 'DeadBeef']),
}
