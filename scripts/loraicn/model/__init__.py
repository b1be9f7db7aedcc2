"""The front end: from ini and NED files to the modules, values and connections of one run."""
