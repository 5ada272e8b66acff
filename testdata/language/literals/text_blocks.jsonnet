{
  plain: |||
    first
      indented

    after a blank line, with \n and 'quotes' kept
  |||,
  chomped: |||-
    no final newline
  |||,
  leading_blank: |||

    second line
  |||,
  bars_inside: |||
    a ||| b
  |||,
  formatted: |||
    port = %(port)d
  ||| % { port: 8080 },
  |||
    as a key
  |||: true,
}
