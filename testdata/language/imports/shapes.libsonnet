{
  unit: 'cm',
  square(side):: '%d %s²' % [side * side, $.unit],
}
