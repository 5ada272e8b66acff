// The rarely used part of `std`. The rest is native, because using this file costs compile time.
{
  local pi = 3.141592653589793,
  local order(left, right) = if left < right then -1 else if left > right then 1 else 0,
  // Strings count as arrays of characters here.
  local elementOrder(left, right) = order(std.stringChars(left), std.stringChars(right)),

  pi:: pi,
  deg2rad(x):: x * pi / 180,
  rad2deg(x):: x * 180 / pi,

  // The path `r` as seen from the file `f`.
  resolvePath(f, r):: std.join('/', std.split(f, '/')[:-1] + [r]),

  __compare(v1, v2):: order(v1, v2),
  __compare_array(arr1, arr2):: elementOrder(arr1, arr2),
  __array_less(arr1, arr2):: elementOrder(arr1, arr2) < 0,
  __array_less_or_equal(arr1, arr2):: elementOrder(arr1, arr2) <= 0,
  __array_greater(arr1, arr2):: elementOrder(arr1, arr2) > 0,
  __array_greater_or_equal(arr1, arr2):: elementOrder(arr1, arr2) >= 0,
}
