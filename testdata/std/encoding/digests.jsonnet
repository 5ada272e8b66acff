{
  ['of "%s"' % text]: {
    md5: std.md5(text),
    sha1: std.sha1(text),
    sha256: std.sha256(text),
    sha512: std.sha512(text),
    sha3: std.sha3(text),
  }
  for text in ['', 'café 😀']
}
