"""One typed call for each command."""
