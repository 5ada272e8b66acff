std.assertEqual({ a: [1, 'x'] }, { a: [1, 'y'] })
