local name = 'lib';
import name + '.libsonnet'
