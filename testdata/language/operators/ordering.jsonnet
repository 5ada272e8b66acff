{
  numbers: [1 < 2, 2 <= 2, -0 < 0, -0 >= 0, 3 > 4],
  strings: ['' < 'a', 'Z' < 'a', 'ab' < 'b', '10' < '9', 'z' < 'é'],
  by_code_point_not_utf16: '\uffff' < '😀',
  arrays: [[] < [0], [1, 2] < [1, 3], [2] > [1, 9], [[1], 'a'] <= [[1], 'a']],
  stops_at_a_difference: [1, error 'unread'] < [2, error 'unread'],
  longer_tail_unread: [1] < [1, error 'unread'],
}
