uint offset(void) { return 7; }
