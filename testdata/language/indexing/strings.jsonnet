// Positions count code points, whatever their width in bytes.
{
  [text]: {
    length: std.length(text),
    each: std.join('|', [text[i] for i in std.range(0, std.length(text) - 1)]),
    slices: std.join('|', [text[1:3], text[:1], text[3:], text[::2], text[-2:], text[9:], text[1:][1:]]),
  }
  for text in ['plain', 'aé語😀z']
}
