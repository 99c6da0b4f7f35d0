"""Tables in; projects, results and worked solutions out. No Qt."""
