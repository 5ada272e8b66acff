{
  any_value: '%s %s %s %s %s' % ['a', 1.5, null, [1, 'b'], { c: true }],
  width_in_code_points: '[%4s] [%-4s] [%1s]' % ['é', '😀', 'long'],
  characters: '%c%c%3c' % [233, '😀', 'x'],
  percent_takes_no_value: '%d%% of %d%%%%' % [5, 10],
  trailing_text: '%s and the rest' % 'this',
  no_codes: ['plain' % [], '' % [], '%%' % []],
  stars: '[%*d] [%.*f] [%*.*f]' % [4, 1, 2, 0.125, 7, 1, 2.25],
}
