local fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2);
local gcd(a, b) = if b == 0 then a else gcd(b, a % b);
local collatz(n) = if n == 1 then 0 else 1 + collatz(if n % 2 == 0 then n / 2 else 3 * n + 1);
local doubled(x, times) = if times == 0 then x else doubled(x + x, times - 1);
{
  fib: fib(10),
  gcd: gcd(1071, 462),
  collatz: collatz(7),
  // The same body must serve numbers and everything else that + accepts.
  doubled: [doubled(1.5, 2), doubled('ab', 2), doubled([0], 1), doubled({ n+: 1 }, 3)],
}
