// A built executable knows which of its texts are ASCII.
[[std.length(text), text[3:], std.length(std.encodeUTF8(text))] for text in [importstr 'nested/plain.txt', importstr 'nested/note.txt']]
