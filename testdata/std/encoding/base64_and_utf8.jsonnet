{
  padding: std.map(std.base64, ['', 'a', 'ab', 'abc']),
  bytes: std.base64([0, 251, 255]),
  decode: [std.base64Decode('YWI='), std.base64DecodeBytes('APv/')],
  encodeUTF8: std.toString(std.encodeUTF8('aé語😀')),
  decodeUTF8: std.decodeUTF8([97, 195, 169, 240, 159, 152, 128]),
  invalid_bytes_are_replaced: std.decodeUTF8([97, 255, 98]),
}
