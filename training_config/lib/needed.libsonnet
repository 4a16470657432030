// The value of a variable that must not be empty.
function(name) if std.extVar(name) == '' then error name + ' is empty, and this config needs it' else std.extVar(name)
