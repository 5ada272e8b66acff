local enabled = 'yes';
true && enabled
