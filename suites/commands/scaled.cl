uint offset(void);

uint scaled(uint x) { return 3 * x + offset(); }
