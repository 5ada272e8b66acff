{
  quotes: ["it's", 'say "hi"', 'it\'s', "\"hi\""],
  escapes: '\\ \/ \b \f \n \r \t',
  unicode: ['\u00e9', '\ud83d\ude00', '\u00E9' == 'é', 'e\u0301' == 'é'],
  controls: '\u0000 \u001f \u007f \u0080 \u009f',
  verbatim: [@'c:\new', @'it''s', @"a ""b"" \n"],
  raw_newline: 'one
two',
}
