local values = [null, true, 1, 'a', [error 'unread'], { a: error 'unread' }, function() 1, std.type];
local tests = [std.isNull, std.isBoolean, std.isNumber, std.isString, std.isArray, std.isObject, std.isFunction];
[std.type(v) + ' ' + std.join('', [if test(v) then 'x' else '.' for test in tests]) for v in values]
