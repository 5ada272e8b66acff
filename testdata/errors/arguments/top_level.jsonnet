function(environment) { name: environment }
