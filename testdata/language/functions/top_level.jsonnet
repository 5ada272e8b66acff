// A function at the top is called, here with its defaults.
function(name='world', greeting='hello ' + name, unread=error 'unread') { greeting: greeting }
