package effects

// A group gives one effect to functions of a package. A method is named Type.Method. The name *
// stands for every function that is not a method, and *.Method for that method of every type.
type group struct {
	effect effect
	names  string
}

const gonum = "gonum.org/v1/gonum/"

// inertTypes are those whose values, or pointers to them, a function of the table may be given
// in an interface. It then calls only methods that read, or keeps the value.
var inertTypes = []string{
	gonum + "mat.Dense", gonum + "mat.VecDense", gonum + "mat.SymDense", gonum + "mat.TriDense", gonum + "mat.DiagDense", gonum + "mat.Cholesky",
	"math/rand/v2.PCG",
}

// transposes are inert if their one field is.
var transposes = []string{gonum + "mat.Transpose", gonum + "mat.TransposeVec"}

// viewMethods only read, and return no reference, on any interface that a fresh result holds.
var viewMethods = []string{"At", "AtVec", "Dims", "Len"}

// table lists the compiled functions whose effects are known, by package. Each entry rests on
// the function's source, so a new release of a package needs a look at what has changed. Workspaces
// from a sync.Pool do not count as writes, since no cell sees them and any goroutine may take one.
func table() map[string][]group {
	var (
		reads  = effect{}
		makes  = effect{fresh: true}
		views  = effect{fresh: true, keeps: []int{0}}
		fills  = effect{fresh: true, keeps: []int{0}, writes: []int{0}}
		fills1 = effect{fresh: true, keeps: []int{1}, writes: []int{1}}
	)
	return map[string][]group{
		"errors":     {{makes, "New"}},
		"fmt":        {{reads, "Sprint Sprintf Sprintln Errorf"}},
		"math":       {{reads, "*"}},
		"math/bits":  {{reads, "*"}},
		"math/cmplx": {{reads, "*"}},
		"math/rand/v2": {
			{makes, "NewPCG"},
			{views, "New"},
			{fills, `PCG.Seed PCG.Uint64 Rand.Float64 Rand.Float32 Rand.NormFloat64 Rand.ExpFloat64 Rand.Int Rand.IntN Rand.Int64 Rand.Int64N
				Rand.Int32 Rand.Int32N Rand.Uint Rand.UintN Rand.Uint64 Rand.Uint64N Rand.Uint32 Rand.Uint32N Rand.Perm Rand.Shuffle`},
		},
		"slices": {{fills, "sortOrdered sortByIndex"}}, // on which the kernel's source of the package rests
		"sort": {
			{reads, "Search Find SearchInts SearchFloat64s SearchStrings IntsAreSorted Float64sAreSorted StringsAreSorted"},
			{fills, "Ints Float64s Strings Slice SliceStable"},
		},
		"strconv": {{reads, `Atoi Itoa ParseBool ParseComplex ParseFloat ParseInt ParseUint FormatBool FormatComplex FormatFloat FormatInt FormatUint
			Quote QuoteRune Unquote IsPrint IsGraphic`}},
		"strings": {
			{reads, `Clone Compare Contains ContainsAny ContainsRune Count Cut CutPrefix CutSuffix EqualFold HasPrefix HasSuffix Index IndexAny IndexByte
				IndexRune Join LastIndex LastIndexAny LastIndexByte Repeat Replace ReplaceAll ToLower ToTitle ToUpper ToValidUTF8 Trim TrimLeft TrimPrefix
				TrimRight TrimSpace TrimSuffix`},
			{makes, "Fields Split SplitAfter SplitAfterN SplitN"},
		},
		"unicode": {{reads, `IsControl IsDigit IsGraphic IsLetter IsLower IsMark IsNumber IsPrint IsPunct IsSpace IsSymbol IsTitle IsUpper SimpleFold
			ToLower ToTitle ToUpper`}},
		"unicode/utf8": {{reads, `DecodeLastRune DecodeLastRuneInString DecodeRune DecodeRuneInString FullRune FullRuneInString RuneCount RuneCountInString
			RuneLen RuneStart Valid ValidRune ValidString`}},

		gonum + "floats": {
			{reads, `Count Distance Dot Equal EqualApprox EqualFunc EqualLengths HasNaN LogSumExp Max MaxIdx Min MinIdx NearestIdx NearestIdxForSpan Norm
				Prod Same Sum SumCompensated Within`},
			{fills, "Add AddScaled AddScaledTo AddTo CumProd CumSum Div DivTo LogSpan Mul MulTo Reverse ScaleTo Span Sub SubTo"},
			{fills1, "AddConst Scale"},
			{effect{writes: []int{0, 1}}, "Argsort ArgsortStable"},
		},
		gonum + "floats/scalar":  {{reads, "*"}},
		gonum + "integrate":      {{reads, "Romberg Simpsons Trapezoidal"}},
		gonum + "integrate/quad": {{reads, "Fixed"}},
		gonum + "interp": {{reads, `Constant.Predict PiecewiseConstant.Predict PiecewiseLinear.Predict PiecewiseCubic.Predict AkimaSpline.Predict
			FritschButland.Predict NaturalCubic.Predict ClampedCubic.Predict NotAKnotCubic.Predict *.PredictDerivative`}},
		gonum + "mat": {
			{reads, `Det Dot Inner LogDet Max Min Norm Sum Trace
				Dense.At Dense.Dims Dense.Norm Dense.Trace VecDense.At VecDense.AtVec VecDense.Dims VecDense.Len VecDense.Norm
				SymDense.At SymDense.Dims SymDense.Norm SymDense.SymmetricDim SymDense.Trace TriDense.At TriDense.Dims TriDense.Norm TriDense.Trace
				DiagDense.At DiagDense.Dims DiagDense.Norm DiagDense.Trace Cholesky.At Cholesky.Det Cholesky.Dims Cholesky.LogDet Cholesky.SymmetricDim`},
			{views, `Dense.ColView Dense.RawMatrix Dense.RawRowView Dense.RowView Dense.T VecDense.RawVector VecDense.SliceVec VecDense.T VecDense.TVec
				SymDense.RawSymmetric SymDense.T TriDense.T DiagDense.T`},
			{effect{fresh: true, keeps: []int{1}}, "NewVecDense NewSymDense NewDiagDense"},
			{effect{fresh: true, keeps: []int{2}}, "NewDense NewTriDense"},
			{fills, `Col Row Dense.Add Dense.Copy Dense.Inverse Dense.Mul Dense.Scale Dense.Set Dense.SetCol Dense.SetRow Dense.Solve Dense.Sub Dense.Zero
				VecDense.AddScaledVec VecDense.AddVec VecDense.CopyVec VecDense.DivElemVec VecDense.MulElemVec VecDense.MulVec VecDense.ScaleVec
				VecDense.SetVec VecDense.SolveVec VecDense.SubVec VecDense.Zero SymDense.CopySym SymDense.SetSym SymDense.Zero Cholesky.Factorize`},
			{fills1, "Cholesky.SolveVecTo"},
		},
		gonum + "mathext":    {{reads, "*"}},
		gonum + "spatial/r2": {{reads, "Add Cos Cross Dot Norm Norm2 Rotate Scale Sub Unit"}},
		gonum + "spatial/r3": {{reads, "Add Cos Cross Dot Norm Norm2 Rotate Scale Sub Unit"}},
		gonum + "stat": {
			{reads, `Bhattacharyya BivariateMoment CDF ChiSquare CircularMean Correlation Covariance CrossEntropy Entropy ExKurtosis GeometricMean
				HarmonicMean Hellinger JensenShannon Kendall KolmogorovSmirnov KullbackLeibler LinearRegression Mahalanobis Mean MeanStdDev MeanVariance Mode
				Moment MomentAbout PopMeanStdDev PopMeanVariance PopStdDev PopVariance Quantile RNoughtSquared RSquared RSquaredFrom Skew StdDev StdErr
				StdScore Variance`},
			{fills, "Histogram"},
		},
		gonum + "stat/combin": {
			{reads, "Binomial Card GeneralizedBinomial IdxFor LogGeneralizedBinomial NumPermutations"},
			{makes, "Cartesian Combinations Permutations"},
		},
		gonum + "stat/distmv": {{reads, `NewDirichlet NewNormal NewStudentsT NormalLogProb Dirichlet.Dim Dirichlet.LogProb Dirichlet.Prob
			Normal.Dim Normal.Entropy Normal.LogProb Normal.Prob StudentsT.Dim StudentsT.LogProb StudentsT.Nu StudentsT.Prob
			Uniform.Dim Uniform.Entropy Uniform.LogProb Uniform.Prob`}},
		gonum + "stat/distuv": {{reads, `NewCategorical NewTriangle Categorical.Len *.CDF *.Entropy *.ExKurtosis *.LogProb *.LogSurvival *.Mean *.Median *.Mode
			*.NumParameters *.Prob *.Quantile *.ScoreInput *.Skewness *.StdDev *.Survival *.Variance`}},

		"metrolab/metro": {
			{reads, `Chain.Dim Chain.IsPeriodic Chain.Len Chain.LogQ Chain.M Chain.Pieces Chain.Q Chain.Removed Chain.StateAt Edge.Q Profile.At
				Run.Chains Run.Dim Run.Steps Target.Dim Target.KT`},
			{makes, "Chain.Centres Chain.LogPi Chain.Pi Chain.Point Chain.Shape"},
		},
		"metrolab/metro/ising": {{reads, "Model.Critical Model.KT Model.Len Model.Spontaneous Spins.At Spins.Dims Spins.Magnetisation"}},
	}
}
