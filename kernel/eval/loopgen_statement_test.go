package eval_test

// These are the templates of statements.

const assignments = `
#T = $T
#T = $T
#N «+=¦-=¦*=» $N
#N += $N
#I «^=¦+=¦|=¦&^=» $I
#I«++¦--»
#float64 = tame($float64)
#int = #int*31 + int(math.Float64bits(ordinary($float64))>>20)
effect #T, #U = $T, $U
if $bool { #T = $T }
if $bool { #T = $T } else { #T = «$T¦?T» }
if $bool { #I++ }
§c, §d := ?N, ?N; #N = §c «+¦-¦*¦/» §d «+¦*» $N
§c, §d := ?I, ?I; #I += §c «%¦/¦&^¦<< 3 >> 1 +¦>> 65 -» §d; if §c «<¦==¦>=» §d { #I-- }
§c := ?N; #float64 += float64(§c) + float64(float32(§c))
`

const controlFlow = `
for §i := range «2¦3¦4¦5» { _ = §i; ¶4⟨§i:int⟩ }
if $bool { ¶⟨⟩ }
if $bool { ¶⟨⟩ } else { ¶⟨⟩ }
if §v := $N; §v «<¦>=¦==» ?N { ¶⟨§v:@N⟩ } else if §v «>¦<=» ?N { ¶⟨§v:@N⟩ }
switch $I & 7 { case 0, 5: ¶⟨⟩ «¦fallthrough»; case 1: ¶⟨⟩; case 2, 3: #I++; default: #I-- }
for range «0¦1¦2¦8» { ¶4⟨⟩ }
for §i := range «$int & 7¦$int % 12» { _ = §i; ¶6⟨§i:int⟩ }
for §i := range @I(«3¦9») { _ = §i; ¶6⟨§i:@I⟩ }
for §i := «0¦1¦-3»; §i «<¦<=» «4¦9¦17»; §i += «1¦2¦3» { ¶8⟨§i:int⟩ }
for §i := $int & 7; §i «>¦>=» 0; §i-- { ¶4⟨§i:int⟩ }
for §i, §j := 0, $int&15; §i < §j; §i, §j = §i+1, §j-1 { ¶4⟨§i:int; §j:int⟩ }
for §i := int8(«120¦125»); §i > 0; §i += «1¦3» { ¶6⟨§i:int8; int(§i):int⟩ }
for §i := uint8(3); §i < 200; §i-- { ¶4⟨§i:uint8; int(§i):int⟩ }
for §i := math.MaxInt - 2; §i > 0; §i++ { ¶3⟨§i:int⟩ }
for §i := 1; §i < 40; §i «*= 3¦<<= 1» { ¶5⟨§i:int⟩ }
for §x := 0.0; §x < 1; §x += 0.3 { ¶4⟨§x:float64⟩ }
for §i := range 4 { §i += $int & 1; ¶4⟨§i:int⟩ }
for §i, §v := range [«3¦4»]@T{$T, $T, ?T} { _, _ = §i, §v; ¶4⟨§i:int; §v:@T⟩ }
§a, §b, §c := $T, $T, $T; for range $int & 7 { §a, §b, §c = §b, §c, §a; ¶4⟨=§a:@T; §b:@T⟩ }; #T = §c
§a := $T; §b := §a; for range 3 { §b = §a; ¶3⟨=§a:@T⟩ }; #T = §b
§L: for §i := range 3 { for §j := range §i + 2 { if $bool { «continue¦break» §L }; _ = §j; ¶9⟨§i:int; §j:int⟩ } }
§n := 0; if $bool { goto §B }; §A: { ¶func⟨⟩ }; §B: { ¶func⟨§n:int⟩ }; if §n++; §n < 3 { goto §A }
for §i := range upTo(3) { _ = §i; ¶3⟨§i:int⟩ }
`

// localMemory has what need not be allocated, unless its address gets out.
const localMemory = `
§a := [4]@T{$T, $T}; { ¶⟨=§a[«0¦1¦3»]:@T; =§a[$int&3]:@T⟩ }; #T = §a[«1¦$int&3»]
for range 3 { var §a [«2¦3¦20»]@T; #T = §a[1]; §a[$int&1] = $T; #T = §a[0] }
for range 3 { §s := make([]@T, «3¦4, 8¦3+$int&3»); #T = §s[1]; for §i := range §s { §s[§i] = $T }; ¶3⟨=§s[«0¦2»]:@T; len(§s):int⟩ }
§r := «¦&»Rec[@T]{a: $T}; §r.Set($T); { ¶⟨=§r.a:@T; =§r.v[«0¦2»]:@T; §r.Get():@T⟩ }; #T = §r.b
§a, §b := $T, $T; §p := &§a; if $bool { §p = &§b }; _ = §p; { ¶⟨=(*§p):@T; =§a:@T; =§b:@T⟩ }; #T = §a; #T = §b
§p := new(@T); for range 3 { §q := new(@T); *§q = $T; #T = *§p; §p = §q }
§p := new(@T); for range 3 { §v := $T; if $bool { §p = &§v }; #T = *§p }
§a := [3]@T{$T, $T, $T}; for §i, §v := range «¦&»§a { §a[(§i+1)%3] = $T; #T = §v }
§a := [3]@T{$T, $T}; §b := §a; §s := §a[«:¦1:»]; §s[0] = $T; §a = [3]@T{§a[1], §a[0], §b[0]}; #T = §s[«0¦1»]
§a := $T; §b := §a; { ¶⟨=§a:@T⟩ }; #T = §b; #T = §a
§a, §b := make([]@T, 3), make([]@T, 3); for range 3 { §a[1] = $T; §a[0] = §b[1]; §a, §b = §b, §a }; #T = §b[0]
§a := $T; var §x any = §a; §a = $T; #T = §x.(@T); #T = §a
§m := map[int]@T{1: $T}; §m[$int&1] = $T; #T = §m[1]
`

const closures = `
effect §f := func(§x @T) @T { ¶func⟨=§x:@T⟩; return §x }; for range 2 { §v := §f($T); #T = §v }
effect §c := $N; §f := func() @N { §c += $N; return §c }; for range 3 { §v := §f(); _ = §v; ¶3⟨§v:@N; =§c:@N⟩ }
§c := $T; §f := func() @T { return §c }; _ = §f; { ¶⟨=§c:@T; §f():@T⟩ }
§f, §g := func(x @N) @N { return x + $N }, func(x @N) @N { return x * $N }; for range 4 { #N = §f($N); if $bool { §f, §g = §g, §f } }
§f := math.«Floor¦Exp¦Abs»; for range 3 { #float64 = §f($float64); §f = math.«Cos¦Sqrt» }
var §s []func() int; for §i := 0; §i < 3; §i++ { §s = append(§s, func() int { return §i + $int }) }; for _, §f := range §s { #int += §f() }
§r := Rec[@T]{a: $T}; §f, §g := §r.Get, §r.Set; §g($T); #T = §f(); #T = §r.Get()
var §f func(int, @N) @N; §f = func(n int, x @N) @N { if n == 0 { return x }; return §f(n-1, x+$N) - x }; #N = §f($int&3, $N)
effect func() { defer func(§x @T) { #T = §x }($T); ¶func⟨⟩ }()
effect func() { defer func() { note(recover()) }(); ¶func⟨⟩; if $bool { panic($int) }; ¶func⟨⟩ }()
effect §v := func() (§r @T) { defer func() { _ = recover() }(); for §i := range 5 { §r = $T; _ = []int{1, 2, 3}[§i] }; return }(); #T = §v
risk var §f func() @T; if $bool || $bool { §f = func() @T { return $T } }; #T = §f()
risk if $bool && $bool { panic($N) }
`

// nearMisses index by what is in range, or all but.
const nearMisses = `
var §a [8]@T; §a[«$int&7¦uint($int)%8¦uint8($int)>>5¦int8($int)>>5+4¦min(max($int, 0), 7)¦($int%8+8)%8¦uint8($int)/32»] = $T; #T = §a[$int&7]
risk var §a [«7¦8»]@T; §a[«$int&7¦$int&8¦$int%8¦$int%8+7¦abs($int)%7¦uint($int)%9¦min($int, 6)¦max($int, 0)¦$int>>61¦$int&3-$int&1¦$int&3*($int&3)»] = $T; #T = §a[1]
risk var §a [8]@T; §a[«uint8($int)&7-1¦uint8($int)&7+250¦int8($int)&7<<5>>5¦int8($int&7)*40/40¦bits.Len8(uint8($int))¦bits.TrailingZeros8(uint8($int))¦int(tame($float64))»] = $T; #T = §a[1]
risk var §a [«128¦255¦256»]int; §a[«uint8($I)¦int8($I)¦$I&127+1¦int(uint8($I))+1»]++; #int += §a[1]
risk §s := make([]@T, $int&7); if §j := $int «% 9¦»; «§j >= 0 && §j < len(§s)¦uint(§j) < uint(len(§s))¦§j < len(§s)¦§j >= 0 && §j <= len(§s)¦§j > 0 && §j-1 < len(§s)¦§j >= 0 && §j+1 < len(§s)¦uint8(§j) < uint8(len(§s))» { §s[§j«¦¦+1¦-1»] = $T; #int++ }
risk §s := make([]@T, $int&7); for §i := «0¦1¦-1»; §i «<¦<=» len(§s)«¦-1»; §i += «1¦2» { #int++; §s[§i«¦¦+1¦-1¦*2¦/2»] = $T }
risk §s := make([]@T, $int&7); for §i := len(§s)«¦-1»; §i «>¦>=» 0; §i-- { #int++; §s[§i«¦-1»] = $T }
risk §s := make([]@T, 6); for §i := range §s { #int++; §s[§i] = $T; if $bool { §s = §s[1:] } }
risk §s, §n := make([]@T, $int&7), $int&7; for §i := range §n { #int++; §s[«§i¦§n-1-§i¦(§i+1)%§n¦(§i-1)%§n¦(§i+§n-1)%§n»] = $T }
risk §n := $int % 3; for range $int & 3 { #int++; #int += 100 / §n }
risk var §p *Rec[@T]; if $bool { §p = &Rec[@T]{b: $T} }; for range $int & 3 { #int++; if $bool { #T = §p.«b¦v[2]¦Get()» } }
risk §s := make([]@T, $int&3); for range $int & 3 { #int++; #T = §s[1] }
risk §s := make([]@T, «$int%7¦2, $int&7»); #int += cap(§s)
`

// sequences never see the capacity that append or a conversion chooses, which Go leaves open.
const sequences = `
var §s []@T; for range $int & 15 { §s = append(§s, $T«¦, $T») }; for _, §v := range §s { _ = §v; ¶12⟨§v:@T; len(§s):int⟩ }
§s := make([]@T, 0, 4); §t := §s[:4]; for range $int & 7 { §s = append(§s, $T) }; #T = §t[«0¦3»]; #int += len(§s)
§s := []@T{$T, $T, ?T, $T}; §t := append(§s[:«1¦2»:«2¦3¦4»], «$T¦§s[2:]...¦§s[:3]...»); §t[0] = $T; #T = §s[«0¦1¦2»]; #T = §t[len(§t)-1]
§s := []@T{$T, ?T, $T, $T, ?T}; §n := copy(§s[$int&3:], §s[$int&3:]); #int += §n; #T = §s[$int&3]; #T = §s[4]
§s := []@T{$T, $T, $T}; clear(§s[$int&1:2]); #T = §s[«0¦1¦2»]
§s := []@T{$T, $T, $T}; for len(§s) > 0 { #T = §s[0]; §s = §s[1:] }; #int += cap(§s)
§s := []@T{$T, $T, $T}; §a, §p := [2]@T(§s), (*[2]@T)(§s[1:]); §s[1] = $T; #T = §a[1]; #T = §p[0]
risk §s := make([]@T, 4, 6); §i, §j := $int&3, $int&7; _, _ = §i, §j; §t := §s[«§i:§j¦§j:¦:§j¦§i:4:§j¦§i-1:»]; #int += len(§t)*8 + cap(§t)
risk §s := make([]@T, $int&3); #T = «[2]@T¦(*[2]@T)»(§s)[1]
for §i, §r := range $string { #int += §i * int(§r) }
§s := $string; for §i := 0; §i < len(§s); §i++ { ¶8⟨int(§s[§i]):int; §s[§i:]:string; §s[:§i]:string⟩ }
§s := $string; §b := append([]byte(§s), $string...); §t := string(§b); copy(§b, "xy"); #int += len(§t) + strings.Compare(§t, string(§b))
switch $string { case "": #int++; case "a", "βb": #int--; default: #int ^= 5 }
`

// lifetimes keep the only pointer to something in a variable, while the stack moves and the collector runs.
const lifetimes = `
effect §p := escape($T); churn(); { ¶⟨=(*§p):@T⟩ }; churn(); #T = *§p
effect var §l *Node[@T]; for range 4 { §l = &Node[@T]{$T, §l}; churn() }; for ; §l != nil; §l = §l.next { ¶4⟨=§l.value:@T⟩; #T = §l.value }
effect §p := &escape(Rec[@T]{b: $T}).b; §s := escape([3]@T{2: $T})[2:]; §e := §s[1:]; churn(); #T = *§p; #T = §s[0]; #int += len(§e)
effect §a := $T; §v := descend($int&63, &§a, $T); #T = §a; #T = §v
effect §a := [3]@T{$T, $T}; §s, §p := §a[1:], &§a[2]; churn(); §s[0] = $T; *§p = $T; churn(); #T = §a[1]; #T = §a[2]
effect §a := [«2¦20»]*@T{escape($T), escape($T)}; §b := §a; §a[0] = nil; churn(); #T = *§b[$int&1]
effect §p, §q := escape($T), escape($T); for range 3 { §p, §q = §q, escape(*§p); churn() }; #T = *§p; #T = *§q
effect §s := strings.Repeat(word($int), 3) + "xyz"; §s = §s[2:]; churn(); #int += int(§s[0]) + len(§s)
effect var §x any = escape($T); §f := func(p *@T) func() @T { return func() @T { return *p } }(escape($T)); churn(); #T = *§x.(*@T); #T = §f()
`

// compiledCalls pass and return every kind of value, in registers and, where those run out, on the stack.
// None has a product and a sum that Go could inline, and then fuse in one build but not in the other.
// Their slices have two elements, since gonum adds more in an order that depends on the address.
const compiledCalls = `
§a, §b := math.«Modf¦Sincos»($float64); #float64 = §a; #float64 += §b
§a, §b := math.«Frexp¦Lgamma»($float64); #float64 = math.Ldexp(§a, §b&7); #int += §b
#float64 = float64(math.Nextafter32($float32, $float32))
§a, §b := bits.«Add64(uint64($I), uint64($I), uint64($int&1))¦Sub64(uint64($I), uint64($I), uint64($int&1))¦Mul64(uint64($I), uint64($I))»; #I += @I(§a); #int ^= int(§b)
§a, §b := bits.«Add32(uint32($I), uint32($I), 1)¦Mul32(uint32($I), uint32($I))»; #I += @I(§a); #int ^= int(§b)
risk §a, §b := bits.Div64(uint64($int&3), uint64($I), uint64($I)); #I += @I(§a); #int ^= int(§b)
§a, §b, §c := color.«RGBToYCbCr¦YCbCrToRGB»($uint8, $uint8, $uint8); #int += int(§a) + int(§b)<<8 - int(§c)
§a, §b, §c, §d := (color.«NRGBA¦CMYK»{$uint8, $uint8, $uint8, $uint8}).RGBA(); #int += int(§a ^ §b<<3 ^ §c<<6 ^ §d<<9)
§r := image.Rect($int, $int, $int, $int).«Union¦Intersect»(image.Rect(-9, $int, 9, $int)); #int += §r.Min.X - §r.Max.Y; #int ^= §r.Dx()
§t := time.Date($int&2047, time.Month($int&15), $int&31, 1, 2, $int&63, $int&1023, time.UTC); §y, §m, §d := §t.Add(time.Duration($int32)).Date(); #int += §y*400 + int(§m)*31 + §d
§a, §b, §k := strings.Cut($string, "a"); if §k { #int += len(§a) - len(strings.Replace(§b, "b", $string, 2)) }
§v, §e := strconv.ParseInt($string, 36, 16); if §e == nil { #int += int(§v) }
§r, §n := utf8.DecodeLastRuneInString($string); #int += int(§r) * §n
§z := cmplx.«Exp¦Sqrt»(complex(tame($float64), tame($float64))); #float64 = real(§z); #float64 -= imag(§z)
§v := r3.«Add¦Sub»(r3.Vec{$float64, $float64, 1}, r3.Vec{2, $float64, $float64}); #float64 = §v.X; #float64 += §v.Y - §v.Z
§b := r3.NewBox($float64, 0, $float64, 1, $float64, 2).Union(r3.NewBox(0, 1, 2, 3, $float64, 5)); #float64 = §b.Min.Z - §b.Max.Y
§v := (r3.Triangle{{X: $float64}, {Y: $float64}, {1, 2, $float64}}).Centroid(); #float64 = §v.X + §v.Y - §v.Z
§s := []float64{$float64, $float64}; #float64 = «floats.Dot(§s, §s)¦floats.Sum(§s)¦floats.Norm(§s, 1)¦floats.LogSumExp(§s)¦stat.Covariance(§s, []float64{1, 4}, nil)»; §s[0] = $float64; #float64 += floats.Sum(§s)
§s := []float64{-1, math.Abs(tame($float64))}; #float64 = stat.KolmogorovSmirnov(§s, []float64{1, 2}, []float64{0, 1, 2}, []float64{3, 1, 2})
§s := []float64{$float64, 2}; for range 2 { #float64 = §s[0]; floats.«Scale(3, §s)¦AddConst(1, §s)¦Reverse(§s)»; #float64 += §s[0] }
risk §s := make([]float64, $int&3); #int++; #float64 = floats.Max(§s)
#float64 = (distuv.«Normal{Mu: $float64, Sigma: 2}¦Gamma{Alpha: 2, Beta: 3}¦StudentsT{Mu: $float64, Sigma: 1, Nu: 4}»).LogProb($float64)
§k := 0; §j := sort.Search(9, func(i int) bool { §k += i; return i > $int&7 }); #int += §j*100 + §k
effect §v := rng.«Float64()¦NormFloat64()¦ExpFloat64()¦Float32()»; #float64 += float64(§v)
effect §v := rng.«IntN(«3¦64¦1 + $int&1023¦math.MaxInt/3*2»)¦Uint64()¦Int64()¦Uint32()¦Int32N(7)¦Uint64N(1<<63 + 1)»; #int += int(§v)
risk §v := rng.IntN($int % 9); #int += §v
`

// sharedMemory works on the parameters that aliasing adds. There ‡ is the suffix of their names.
const sharedMemory = `
for §i := range s‡ { _ = §i; ¶6⟨§i:int; =s‡[§i]:@T⟩ }
for §i, §v := range «s¦t»‡ { _, _ = §i, §v; ¶6⟨§i:int; §v:@T; =risk t‡[§i]:@T⟩ }
for §i := 1; §i < len(s‡); §i++ { ¶6⟨=s‡[§i]:@T; =s‡[§i-1]:@T; =risk s‡[§i+1]:@T⟩ }
for §i := range min(len(s‡), len(t‡)) { _ = §i; ¶6⟨=s‡[§i]:@T; =t‡[§i]:@T⟩ }
effect §a := #T; #T = $T; §b := #T; note(§a, §b)
effect §p := &#T; for range 3 { §a := *§p; #T = $T; note(§a == *§p) }
effect *q‡ = Named‡°($T)
effect h‡°.p = &«s‡[1]¦t‡[2]¦r‡.a¦r‡.v[1]¦a‡[0]»
effect h‡°.s = «s‡¦t‡¦a‡[:]¦r‡.v[:]»
effect h‡°.r = «r‡¦&Rec[@T]{a: $T}¦&w‡°.recs[1]»
effect «*r‡¦*h‡°.r¦w‡°.recs[0]» = «Rec[@T]{a: $T, b: $T}¦w‡°.recs[1]¦Rec[@T](*u‡)»
effect *a‡ = «r‡.v¦[3]@T(s‡)¦[3]@T{a‡[2], $T, a‡[0]}»
effect copy(«s‡¦s‡[1:]¦a‡[:]», «t‡¦s‡¦r‡.v[1:]»)
effect _ = append(s‡[:«0¦1¦2»], $T)
effect clear(«s‡[2:3]¦t‡[:1]»)
effect r‡.Set($T)
`
