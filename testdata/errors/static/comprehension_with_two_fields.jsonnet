{ [k]: 1, other: 2 for k in ['a'] }
