{
  text: importstr 'nested/note.txt',
  bytes: std.toString(importbin 'nested/note.txt'),
  same: std.decodeUTF8(importbin 'nested/note.txt') == importstr 'nested/note.txt',
  code_as_text: std.length(importstr 'shapes.libsonnet'),
  unread: std.length([importstr 'does_not_exist.txt', importbin 'does_not_exist.txt']),
}
