// Vector literals and components. README.md explains the notation, and swizzle.go lists the swizzles.

// FORM literal (Vector Literals; Built-in Vector Data Types) each_vector
TEST {
[[- range .Literals]]
	EXPECT((T)([[.]]), VALUE(1));
[[- end]]
	EXPECT((T)((E)IN(5)), ALL(5));
}

// FORM literal_as_operand (Vector Literals)
TEST {
	int n = IN(1);
	EXPECT(((int4)(n, 2, 3, 4)).wzyx, {4, 3, 2, 1});
	EXPECT(-(int2)(n, 2) * (int2)(3), {-3, -6});
	EXPECT((float4)((float2)(n), ((float3)(2, 3, 4)).zx), {1, 1, 4, 2});
	EXPECT((int4)(n++), {1, 1, 1, 1});
	EXPECT(n, 2);
}

// FORM literal_in_constant (Vector Literals; Initialization)
constant int8 $nested = (int8)((int2)(1, 2), 3, (int4)(4), 5);
constant float3 $triples[2] = {(float3)(1, 2, 3), (float3)(4.0f)};
TEST {
	EXPECT($nested + IN(0), {1, 2, 3, 4, 4, 4, 4, 5});
	EXPECT($triples[IN(0)].zyx, {3, 2, 1});
	EXPECT($triples[IN(1)], {4, 4, 4});
}

// FORM read_components (Vector Components) each_vector
TEST {
	T v = VALUE(IN(1));
[[- range .Sources]]
	EXPECT(v.[[.Name]], [[.Read]]);
[[- end]]
}

// FORM assign_components (Vector Components; Assignment Operator) each_vector each_space
TEST {
	ROOM(T, p, 2);
	T start = VALUE(IN(1));
	p += IN(1);
[[- range .Targets]]
	*p = start;
	(*p).[[.Name]] = [[.Value]];
	EXPECT(*p, [[.Assigned]]);
[[- end]]
}

// FORM update_components (Vector Components; Assignment Operator) each_vector
TEST {
	T start = VALUE(IN(1)), v;
[[- range .Targets]]
	v = start;
	v.[[.Name]] += [[.Value]];
	EXPECT(v, [[.Added]]);
[[- end]]
}

// FORM overlapping_assignment (Vector Components)
TEST {
	int4 v = (int4)(IN(1), 2, 3, 4);
	v.wzyx = v;
	EXPECT(v, {4, 3, 2, 1});
	v.yzw = v.xyz;
	EXPECT(v, {4, 4, 3, 2});
	v.zw.y++;
	v.wx.yx = v.zw * 2;
	EXPECT(v, {6, 4, 3, 6});
	EXPECT((v.xy = 7).y, 7);
	EXPECT(v.z = 8, 8);
}

// FORM components_of_values (Vector Components)
typedef struct { char tag; short3 v[2]; } $record;
int4 $count(int from) { return from + (int4)(0, 1, 2, 3); }
TEST {
	$record r = {1, {(short3)(IN(2), 3, 4), (short3)(5, 6, 7)}}, *p = &r;
	p->v[IN(1)].zx = p->v[0].xy;
	EXPECT(r.v[1], {3, 6, 2});
	EXPECT($count(IN(5)).odd.y, 8);
	EXPECT(($count(IN(1)) * 2).hi, {6, 8});
	EXPECT(sizeof($count(0).xyz) + sizeof(r.v[0].lo), 20);
}

// FORM colour_components (Vector Components) since_3.0
TEST {
	uchar4 colour = (uchar4)(IN(1), 2, 3, 4);
	colour.ar = colour.gb;
	EXPECT(colour.bgra, {3, 2, 3, 2});
	EXPECT(colour.rgb.g, 2);
}

// FORM three_components_in_array (Alignment of Types; Vector Components) each_scalar each_space
TEST {
	ROOM([[.Type]]3, p, 3);
	for (int i = 0; i < 3; i++) p[i] = ([[.Type]]3)((E)(i + 1));
	p[IN(1)].z = 9;
	p[IN(1)].hi.x += (E)1;
	EXPECT(p[IN(1)], {2, 2, 10});
	EXPECT(p[2], {3, 3, 3});
	EXPECT(((SPACE E *)p)[IN(8)], 3);
}

// FORM transpose (Vector Components)
void $transpose(float4 m[4]) {
	float16 x = (float16)(m[0], m[1], m[2], m[3]);
	m[0] = x.even.even;
	m[1] = x.odd.even;
	m[2] = x.even.odd;
	m[3] = x.s37bf;
}
TEST {
	float4 m[4];
	for (int row = 0; row < 4; row++) m[row] = (float4)(0, 1, 2, 3) + (float)(IN(4) * row);
	$transpose(m);
	EXPECT((float16)(m[0], m[1], m[2], m[3]), {0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15});
}

// FORM component_beyond_the_end (Vector Components) error
TEST {
	float3 v = IN(1.0f);
#ifdef INVALID
	v.w = 2.0f;
#endif
	EXPECT(v.z, 1.0f);
}

// FORM address_of_component (Vector Components) error
TEST {
	float4 v = IN(1.0f);
#ifdef INVALID
	float *p = &v.x;
#else
	float *p = (float *)&v;
#endif
	EXPECT(*p, 1.0f);
}

// FORM component_assigned_twice (Vector Components) unsupported
TEST {
	int2 v = IN(1);
#ifdef INVALID
	v.xx = (int2)(2, 3);
#endif
	EXPECT(v.xx, {1, 1});
}

// FORM letters_and_numbers (Vector Components) unsupported
TEST {
	int4 v = IN(1);
#ifdef INVALID
	v = v.x12w;
#endif
	EXPECT(v.w, 1);
}

// FORM five_components (Vector Components) unsupported
TEST {
	int4 v = IN(1);
#ifdef INVALID
	int8 wide = (int8)(v.xxxxx, v.xyz);
#else
	int8 wide = (int8)(v.xxxx, v.x, v.xyz);
#endif
	EXPECT(wide.s7, 1);
}

// FORM too_few_operands (Vector Literals) unsupported
TEST {
#ifdef INVALID
	int4 v = (int4)(1, 2);
#else
	int4 v = (int4)(1, 2, 3, IN(4));
#endif
	EXPECT(v.w, 4);
}
