// With this many named arguments, parameters are found through a table.
local f(a, b=2, c='three', d=a + 3, e=null, g=6, h=7, i=8, j=9, k=10, l=11, m=12, n=13, o=14, p=15, q=16, r=17, s=18, t=19, u=[t, v], v=21) =
  [a, b, c, d, e, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v];
[
  f(1),
  f(1, t=-19, b=-22),
  f(1, t=-19, s=-18, r=-17, q=-16, p=-15, o=-14, n=-13, m=-12, l=-11, k=-10, j=-9, i=-8, h=-7, g=-6, e=-5, v=-21, b=-22),
  f(g=-6, h=-7, i=-8, j=-9, k=-10, l=-11, m=-12, n=-13, o=-14, p=-15, q=-16, r=-17, s=-18, t=-19, u=-20, v=-21, a=-1),
]
