local items = [1, 'a', [1], { a: 1 }, 1];
local people = [{ name: 'b', age: 30 }, { name: 'a', age: 30 }, { name: 'c', age: 9 }, { name: 'd', age: 9 }];
local age(person) = person.age;
{
  member: [std.member(items, [1]), std.member(items, '1')],
  contains: [std.contains(items, { a: 1 }), std.contains([], null)],
  count: [std.count(items, 1), std.count(items, 2)],
  find: std.find(1, items),
  all: [std.all([]), std.all([true, true]), std.all([false, error 'unread'])],
  any: [std.any([]), std.any([false, false]), std.any([true, error 'unread'])],
  extremes: [std.minArray([2, -1, 3]), std.maxArray(['b', 'é', 'z']), std.minArray([[1, 2], [1]])],
  ties: [std.minArray(people, age).name, std.maxArray(people, keyF=age).name],
  onEmpty: [std.minArray([], onEmpty='none'), std.maxArray([], onEmpty=null)],
}
