#include "runner/emulator/decode/opcodes.h"

#include "base/memory.h"
#include "runner/emulator/operations/operations.h"

#include <stdio.h>

#define INTEGER_32 (ONLY(U32) | ONLY(S32))
#define INTEGER_32_64 (INTEGER_32 | ONLY(U64) | ONLY(S64))
#define INTEGER_16_32 (INTEGER_32 | ONLY(U16) | ONLY(S16))
#define BITS_32_64 (ONLY(B32) | ONLY(B64))
#define LOGIC (TYPES_BITS | ONLY(PRED))
#define STORED (TYPES_VALUE | TYPES_BYTE)
#define ANY_TYPE (~1U)

#define ARITHMETIC (ACCEPTS_ROUNDING | FLAG_FTZ | FLAG_SATURATE)
#define ESTIMATE (FLAG_APPROXIMATE | FLAG_FTZ)
#define ACCESS (ACCEPTS_SPACE | ACCEPTS_HINTS | FLAG_POLLS)
#define BARRIER (ACCEPTS_SYNC | ACCEPTS_HINTS)
#define MATRIX (ACCEPTS_SYNC | ACCEPTS_SHAPE)
#define PRODUCT (MATRIX | ACCEPTS_ROUNDING | FLAG_FINITE)

static const struct opcode opcodes[] = {
    {"mov", NULL, OP_MOVE, FAMILY_BITS, TYPES_VALUE | ONLY(PRED)},
    {"ld", "v=a?h", OP_LOAD, FAMILY_MEMORY, STORED, ACCESS | ACCEPTS_VECTOR},
    {"ldu", "v=a", OP_LOAD, FAMILY_MEMORY, STORED, ACCESS | ACCEPTS_VECTOR},
    {"st", "=av?h", OP_STORE, FAMILY_MEMORY, STORED, ACCESS | ACCEPTS_VECTOR},
    {"cvta", NULL, OP_ADDRESS, FAMILY_STATE, ONLY(U64), ACCEPTS_SPACE},
    {"cvta.to", NULL, OP_ADDRESS, FAMILY_STATE, ONLY(U64), ACCEPTS_SPACE},
    {"alloca", "t=t?u", OP_ALLOCATE, FAMILY_STATE, ONLY(U32) | ONLY(U64)},
    {"isspacep", "p=l", OP_IS_SPACE, FAMILY_STATE, 0, ACCEPTS_SPACE},

    {"add", "t=tt", OP_ADD, FAMILY_INTEGER, TYPES_INTEGER, FLAG_SATURATE},
    {"sub", "t=tt", OP_SUBTRACT, FAMILY_INTEGER, TYPES_INTEGER, FLAG_SATURATE},
    {"mul.lo", "t=tt", OP_MULTIPLY, FAMILY_INTEGER, TYPES_INTEGER},
    {"mul.hi", "t=tt", OP_MULTIPLY_HIGH, FAMILY_INTEGER, TYPES_INTEGER},
    {"mul.wide", "w=tt", OP_MULTIPLY_WIDE, FAMILY_INTEGER, INTEGER_16_32},
    {"mad.lo", "t=ttt", OP_MULTIPLY, FAMILY_INTEGER, TYPES_INTEGER},
    {"mad.hi", "t=ttt", OP_MULTIPLY_HIGH, FAMILY_INTEGER, TYPES_INTEGER, FLAG_SATURATE},
    {"mad.wide", "w=ttw", OP_MULTIPLY_WIDE, FAMILY_INTEGER, INTEGER_16_32},
    {"mul24.lo", "t=tt", OP_MULTIPLY_24, FAMILY_INTEGER, INTEGER_32},
    {"mul24.hi", "t=tt", OP_MULTIPLY_24_HIGH, FAMILY_INTEGER, INTEGER_32},
    {"mad24.lo", "t=ttt", OP_MULTIPLY_24, FAMILY_INTEGER, INTEGER_32},
    {"mad24.hi", "t=ttt", OP_MULTIPLY_24_HIGH, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE},
    {"div", "t=tt", OP_DIVIDE, FAMILY_INTEGER, TYPES_INTEGER},
    {"rem", "t=tt", OP_REMAINDER, FAMILY_INTEGER, TYPES_INTEGER},
    {"abs", "t=t", OP_ABSOLUTE, FAMILY_INTEGER, TYPES_SIGNED},
    {"neg", "t=t", OP_NEGATE, FAMILY_INTEGER, TYPES_SIGNED},
    {"min", "t=tt", OP_MINIMUM, FAMILY_INTEGER, TYPES_INTEGER},
    {"max", "t=tt", OP_MAXIMUM, FAMILY_INTEGER, TYPES_INTEGER},
    {"sad", "t=ttt", OP_DIFFERENCE, FAMILY_INTEGER, TYPES_INTEGER},
    {"dp4a", "u=tsu", OP_DOT_4, FAMILY_INTEGER, INTEGER_32},
    {"dp2a.lo", "u=tsu", OP_DOT_2_LOW, FAMILY_INTEGER, INTEGER_32},
    {"dp2a.hi", "u=tsu", OP_DOT_2_HIGH, FAMILY_INTEGER, INTEGER_32},

    {"vadd2", NULL, OP_VIDEO_2, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_ADD},
    {"vsub2", NULL, OP_VIDEO_2, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_SUBTRACT},
    {"vavrg2", NULL, OP_VIDEO_2, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_AVERAGE},
    {"vabsdiff2", NULL, OP_VIDEO_2, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_DIFFERENCE},
    {"vmin2", NULL, OP_VIDEO_2, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_MINIMUM},
    {"vmax2", NULL, OP_VIDEO_2, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_MAXIMUM},
    {"vset2", NULL, OP_VIDEO_2, FAMILY_INTEGER, INTEGER_32, 0, VIDEO_COMPARE},
    {"vadd4", NULL, OP_VIDEO_4, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_ADD},
    {"vsub4", NULL, OP_VIDEO_4, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_SUBTRACT},
    {"vavrg4", NULL, OP_VIDEO_4, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_AVERAGE},
    {"vabsdiff4", NULL, OP_VIDEO_4, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_DIFFERENCE},
    {"vmin4", NULL, OP_VIDEO_4, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_MINIMUM},
    {"vmax4", NULL, OP_VIDEO_4, FAMILY_INTEGER, INTEGER_32, FLAG_SATURATE, VIDEO_MAXIMUM},
    {"vset4", NULL, OP_VIDEO_4, FAMILY_INTEGER, INTEGER_32, 0, VIDEO_COMPARE},

    {"add.cc", "tc=tt", OP_ADD, FAMILY_CARRY, INTEGER_32_64},
    {"addc", "t=ttc", OP_ADD, FAMILY_CARRY, INTEGER_32_64},
    {"addc.cc", "tc=ttc", OP_ADD, FAMILY_CARRY, INTEGER_32_64},
    {"sub.cc", "tc=tt", OP_SUBTRACT, FAMILY_CARRY, INTEGER_32_64},
    {"subc", "t=ttc", OP_SUBTRACT, FAMILY_CARRY, INTEGER_32_64},
    {"subc.cc", "tc=ttc", OP_SUBTRACT, FAMILY_CARRY, INTEGER_32_64},
    {"mad.lo.cc", "tc=ttt", OP_MULTIPLY, FAMILY_CARRY, INTEGER_32_64},
    {"mad.hi.cc", "tc=ttt", OP_MULTIPLY_HIGH, FAMILY_CARRY, INTEGER_32_64},
    {"madc.lo", "t=tttc", OP_MULTIPLY, FAMILY_CARRY, INTEGER_32_64},
    {"madc.hi", "t=tttc", OP_MULTIPLY_HIGH, FAMILY_CARRY, INTEGER_32_64},
    {"madc.lo.cc", "tc=tttc", OP_MULTIPLY, FAMILY_CARRY, INTEGER_32_64},
    {"madc.hi.cc", "tc=tttc", OP_MULTIPLY_HIGH, FAMILY_CARRY, INTEGER_32_64},

    {"add", "t=tt", OP_ADD, FAMILY_REAL, TYPES_REAL, ARITHMETIC},
    {"sub", "t=tt", OP_SUBTRACT, FAMILY_REAL, TYPES_REAL, ARITHMETIC},
    {"mul", "t=tt", OP_MULTIPLY, FAMILY_REAL, TYPES_REAL, ARITHMETIC},
    {"fma", "t=ttt", OP_FUSED_MULTIPLY_ADD, FAMILY_REAL, TYPES_REAL, ARITHMETIC | FLAG_RELU},
    {"mad", "t=ttt", OP_FUSED_MULTIPLY_ADD, FAMILY_REAL, TYPES_FLOAT, ARITHMETIC},
    {"div", "t=tt", OP_DIVIDE, FAMILY_REAL, TYPES_FLOAT, ACCEPTS_ROUNDING | ESTIMATE},
    {"div.full", "t=tt", OP_DIVIDE, FAMILY_REAL, ONLY(F32), FLAG_FTZ},
    {"abs", "t=t", OP_ABSOLUTE, FAMILY_REAL, TYPES_REAL, FLAG_FTZ},
    {"neg", "t=t", OP_NEGATE, FAMILY_REAL, TYPES_REAL, FLAG_FTZ},
    {"min", "t=tt", OP_MINIMUM, FAMILY_REAL, TYPES_REAL, FLAG_FTZ | FLAG_NAN},
    {"max", "t=tt", OP_MAXIMUM, FAMILY_REAL, TYPES_REAL, FLAG_FTZ | FLAG_NAN},
    {"rcp", "t=t", OP_RECIPROCAL, FAMILY_REAL, TYPES_FLOAT, ACCEPTS_ROUNDING | ESTIMATE},
    {"sqrt", "t=t", OP_SQUARE_ROOT, FAMILY_REAL, TYPES_FLOAT, ACCEPTS_ROUNDING | ESTIMATE},
    {"rsqrt", "t=t", OP_RECIPROCAL_ROOT, FAMILY_REAL, TYPES_FLOAT, ESTIMATE},
    {"sin", "t=t", OP_SINE, FAMILY_REAL, ONLY(F32), ESTIMATE},
    {"cos", "t=t", OP_COSINE, FAMILY_REAL, ONLY(F32), ESTIMATE},
    {"lg2", "t=t", OP_LOG2, FAMILY_REAL, ONLY(F32), ESTIMATE},
    {"ex2", "t=t", OP_EXP2, FAMILY_REAL, ONLY(F32) | TYPES_HALF, ESTIMATE},
    {"tanh", "t=t", OP_TANH, FAMILY_REAL, ONLY(F32) | TYPES_HALF, FLAG_APPROXIMATE},

    {"copysign", "t=tt", OP_COPY_SIGN, FAMILY_BITS, TYPES_FLOAT},
    {"selp", "t=ttp", OP_SELECT, FAMILY_BITS, TYPES_VALUE},
    {"and", "t=tt", OP_AND, FAMILY_BITS, LOGIC},
    {"or", "t=tt", OP_OR, FAMILY_BITS, LOGIC},
    {"xor", "t=tt", OP_XOR, FAMILY_BITS, LOGIC},
    {"not", "t=t", OP_NOT, FAMILY_BITS, LOGIC},
    {"cnot", "t=t", OP_LOGICAL_NOT, FAMILY_BITS, TYPES_BITS},
    {"lop3", "t=tttu", OP_LOOK_UP, FAMILY_BITS, ONLY(B32)},
    {"shl", "t=tu", OP_SHIFT_LEFT, FAMILY_BITS, TYPES_BITS},
    {"shr", "t=tu", OP_SHIFT_RIGHT, FAMILY_BITS, TYPES_BITS | TYPES_INTEGER},
    {"shf.l", "t=ttu", OP_FUNNEL_LEFT, FAMILY_BITS, ONLY(B32), FLAG_CLAMP},
    {"shf.r", "t=ttu", OP_FUNNEL_RIGHT, FAMILY_BITS, ONLY(B32), FLAG_CLAMP},
    {"popc", "u=t", OP_POPULATION, FAMILY_BITS, BITS_32_64},
    {"clz", "u=t", OP_LEADING_ZEROS, FAMILY_BITS, BITS_32_64},
    {"bfind", "u=t", OP_FIND_BIT, FAMILY_BITS, INTEGER_32_64},
    {"bfind.shiftamt", "u=t", OP_FIND_SHIFT, FAMILY_BITS, INTEGER_32_64},
    {"fns", "t=tuu", OP_FIND_NTH, FAMILY_BITS, ONLY(B32)},
    {"brev", "t=t", OP_REVERSE, FAMILY_BITS, BITS_32_64},
    {"bfe", "t=tuu", OP_EXTRACT, FAMILY_BITS, INTEGER_32_64},
    {"bfi", "t=ttuu", OP_INSERT, FAMILY_BITS, BITS_32_64},
    {"bmsk", "t=uu", OP_MASK, FAMILY_BITS, ONLY(B32), FLAG_CLAMP},
    {"szext", "t=tu", OP_EXTEND, FAMILY_BITS, INTEGER_32, FLAG_CLAMP},
    {"prmt", "t=ttt", OP_PERMUTE, FAMILY_BITS, ONLY(B32)},
    {"prmt.f4e", "t=ttt", OP_PERMUTE, FAMILY_BITS, ONLY(B32), 0, PERMUTE_FORWARD},
    {"prmt.b4e", "t=ttt", OP_PERMUTE, FAMILY_BITS, ONLY(B32), 0, PERMUTE_BACKWARD},
    {"prmt.rc8", "t=ttt", OP_PERMUTE, FAMILY_BITS, ONLY(B32), 0, PERMUTE_REPLICATE_8},
    {"prmt.ecl", "t=ttt", OP_PERMUTE, FAMILY_BITS, ONLY(B32), 0, PERMUTE_CLAMP_LEFT},
    {"prmt.ecr", "t=ttt", OP_PERMUTE, FAMILY_BITS, ONLY(B32), 0, PERMUTE_CLAMP_RIGHT},
    {"prmt.rc16", "t=ttt", OP_PERMUTE, FAMILY_BITS, ONLY(B32), 0, PERMUTE_REPLICATE_16},

    {"setp", "pq=tt", OP_COMPARE, FAMILY_COMPARE, TYPES_VALUE, FLAG_FTZ},
    {"setp.and", "pq=ttp", OP_COMPARE_AND, FAMILY_COMPARE, TYPES_VALUE, FLAG_FTZ},
    {"setp.or", "pq=ttp", OP_COMPARE_OR, FAMILY_COMPARE, TYPES_VALUE, FLAG_FTZ},
    {"setp.xor", "pq=ttp", OP_COMPARE_XOR, FAMILY_COMPARE, TYPES_VALUE, FLAG_FTZ},
    {"set", "t=ss", OP_COMPARE, FAMILY_COMPARE, TYPES_VALUE, FLAG_FTZ},
    {"set.and", "t=ssp", OP_COMPARE_AND, FAMILY_COMPARE, TYPES_VALUE, FLAG_FTZ},
    {"set.or", "t=ssp", OP_COMPARE_OR, FAMILY_COMPARE, TYPES_VALUE, FLAG_FTZ},
    {"set.xor", "t=ssp", OP_COMPARE_XOR, FAMILY_COMPARE, TYPES_VALUE, FLAG_FTZ},
    {"slct", "t=tts", OP_SELECT_BY_SIGN, FAMILY_COMPARE, TYPES_VALUE, FLAG_FTZ},
    {"testp.finite", "p=t", OP_TEST_FINITE, FAMILY_COMPARE, TYPES_FLOAT},
    {"testp.infinite", "p=t", OP_TEST_INFINITE, FAMILY_COMPARE, TYPES_FLOAT},
    {"testp.number", "p=t", OP_TEST_NUMBER, FAMILY_COMPARE, TYPES_FLOAT},
    {"testp.notanumber", "p=t", OP_TEST_NAN, FAMILY_COMPARE, TYPES_FLOAT},
    {"testp.normal", "p=t", OP_TEST_NORMAL, FAMILY_COMPARE, TYPES_FLOAT},
    {"testp.subnormal", "p=t", OP_TEST_SUBNORMAL, FAMILY_COMPARE, TYPES_FLOAT},
    {"cvt", "t=s?s", OP_CONVERT, FAMILY_CONVERT, STORED | ONLY(TF32),
     ARITHMETIC | FLAG_INTEGRAL | FLAG_RELU | FLAG_FINITE},
    {"cvt.pack", "u=ss?u", OP_CONVERT_PACK, FAMILY_CONVERT,
     TYPES_NIBBLE | TYPES_BYTE | ONLY(U16) | ONLY(S16), FLAG_SATURATE},

    {"bra", NULL, OP_BRANCH, FAMILY_CONTROL},
    {"bra.uni", NULL, OP_BRANCH, FAMILY_CONTROL},
    {"brx.idx", NULL, OP_BRANCH, FAMILY_CONTROL},
    {"brx.idx.uni", NULL, OP_BRANCH, FAMILY_CONTROL},
    {"call", NULL, OP_CALL, FAMILY_CONTROL},
    {"call.uni", NULL, OP_CALL, FAMILY_CONTROL},
    {"ret", "=", OP_RETURN, FAMILY_CONTROL},
    {"ret.uni", "=", OP_RETURN, FAMILY_CONTROL},
    {"exit", "=", OP_EXIT, FAMILY_CONTROL},
    {"trap", "=", OP_TRAP, FAMILY_CONTROL},
    {"brkpt", "=", OP_TRAP, FAMILY_CONTROL},

    /* "barrier" is read as "bar". */
    {"bar", "=u?u", OP_BARRIER, FAMILY_BARRIER, 0, BARRIER},
    {"bar.arrive", "=uu", OP_BARRIER_ARRIVE, FAMILY_BARRIER, 0, BARRIER},
    {"bar.red.popc", NULL, OP_BARRIER_COUNT, FAMILY_BARRIER, ONLY(U32), BARRIER},
    {"bar.red.and", NULL, OP_BARRIER_AND, FAMILY_BARRIER, ONLY(PRED), BARRIER},
    {"bar.red.or", NULL, OP_BARRIER_OR, FAMILY_BARRIER, ONLY(PRED), BARRIER},

    /* The last source of each is the mask of the lanes that take part. */
    {"bar.warp", "=u", OP_WARP_SYNC, FAMILY_COLLECTIVE, 0, ACCEPTS_SYNC},
    {"shfl.up", "tq=tuuu", OP_SHUFFLE_UP, FAMILY_COLLECTIVE, ONLY(B32), ACCEPTS_SYNC},
    {"shfl.down", "tq=tuuu", OP_SHUFFLE_DOWN, FAMILY_COLLECTIVE, ONLY(B32), ACCEPTS_SYNC},
    {"shfl.bfly", "tq=tuuu", OP_SHUFFLE_BUTTERFLY, FAMILY_COLLECTIVE, ONLY(B32), ACCEPTS_SYNC},
    {"shfl.idx", "tq=tuuu", OP_SHUFFLE_INDEX, FAMILY_COLLECTIVE, ONLY(B32), ACCEPTS_SYNC},
    {"vote.all", "t=pu", OP_VOTE_ALL, FAMILY_COLLECTIVE, ONLY(PRED), ACCEPTS_SYNC},
    {"vote.any", "t=pu", OP_VOTE_ANY, FAMILY_COLLECTIVE, ONLY(PRED), ACCEPTS_SYNC},
    {"vote.uni", "t=pu", OP_VOTE_UNIFORM, FAMILY_COLLECTIVE, ONLY(PRED), ACCEPTS_SYNC},
    {"vote.ballot", "t=pu", OP_VOTE_BALLOT, FAMILY_COLLECTIVE, ONLY(B32), ACCEPTS_SYNC},
    {"match.any", "u=tu", OP_MATCH_ANY, FAMILY_COLLECTIVE, BITS_32_64, ACCEPTS_SYNC},
    {"match.all", "uq=tu", OP_MATCH_ALL, FAMILY_COLLECTIVE, BITS_32_64, ACCEPTS_SYNC},
    {"redux.add", "t=tu", OP_ADD, FAMILY_COLLECTIVE, INTEGER_32, ACCEPTS_SYNC},
    {"redux.min", "t=tu", OP_MINIMUM, FAMILY_COLLECTIVE, INTEGER_32, ACCEPTS_SYNC},
    {"redux.max", "t=tu", OP_MAXIMUM, FAMILY_COLLECTIVE, INTEGER_32, ACCEPTS_SYNC},
    {"redux.and", "t=tu", OP_AND, FAMILY_COLLECTIVE, ONLY(B32), ACCEPTS_SYNC},
    {"redux.or", "t=tu", OP_OR, FAMILY_COLLECTIVE, ONLY(B32), ACCEPTS_SYNC},
    {"redux.xor", "t=tu", OP_XOR, FAMILY_COLLECTIVE, ONLY(B32), ACCEPTS_SYNC},
    {"activemask", "t=", OP_ACTIVE_MASK, FAMILY_STATE, ONLY(B32)},

    {"atom.add", "t=at?h", OP_ADD, FAMILY_ATOMIC, INTEGER_32_64 | TYPES_REAL, ACCESS},
    {"atom.min", "t=at?h", OP_MINIMUM, FAMILY_ATOMIC, INTEGER_32_64, ACCESS},
    {"atom.max", "t=at?h", OP_MAXIMUM, FAMILY_ATOMIC, INTEGER_32_64, ACCESS},
    {"atom.inc", "t=at?h", OP_INCREMENT, FAMILY_ATOMIC, ONLY(U32), ACCESS},
    {"atom.dec", "t=at?h", OP_DECREMENT, FAMILY_ATOMIC, ONLY(U32), ACCESS},
    {"atom.and", "t=at?h", OP_AND, FAMILY_ATOMIC, BITS_32_64, ACCESS},
    {"atom.or", "t=at?h", OP_OR, FAMILY_ATOMIC, BITS_32_64, ACCESS},
    {"atom.xor", "t=at?h", OP_XOR, FAMILY_ATOMIC, BITS_32_64, ACCESS},
    {"atom.exch", "t=at?h", OP_EXCHANGE, FAMILY_ATOMIC, BITS_32_64, ACCESS},
    {"atom.cas", "t=att", OP_COMPARE_AND_SWAP, FAMILY_ATOMIC, TYPES_BITS, ACCESS},
    {"red.add", "=at?h", OP_ADD, FAMILY_ATOMIC, INTEGER_32_64 | TYPES_REAL, ACCESS},
    {"red.min", "=at?h", OP_MINIMUM, FAMILY_ATOMIC, INTEGER_32_64, ACCESS},
    {"red.max", "=at?h", OP_MAXIMUM, FAMILY_ATOMIC, INTEGER_32_64, ACCESS},
    {"red.inc", "=at?h", OP_INCREMENT, FAMILY_ATOMIC, ONLY(U32), ACCESS},
    {"red.dec", "=at?h", OP_DECREMENT, FAMILY_ATOMIC, ONLY(U32), ACCESS},
    {"red.and", "=at?h", OP_AND, FAMILY_ATOMIC, BITS_32_64, ACCESS},
    {"red.or", "=at?h", OP_OR, FAMILY_ATOMIC, BITS_32_64, ACCESS},
    {"red.xor", "=at?h", OP_XOR, FAMILY_ATOMIC, BITS_32_64, ACCESS},

    {"nanosleep", "=t", OP_SLEEP, FAMILY_STATE, ONLY(U32)},
    {"membar", "=", OP_FENCE, FAMILY_STATE, 0, ACCESS},
    {"fence", "=", OP_FENCE, FAMILY_STATE, 0, ACCESS},
    {"prefetch", "=a", OP_NOTHING, FAMILY_STATE, 0, ACCESS},
    {"prefetchu", "=a", OP_NOTHING, FAMILY_STATE, 0, ACCESS},
    {"applypriority", "=au", OP_NOTHING, FAMILY_STATE, 0, ACCESS},
    {"discard", "=au", OP_NOTHING, FAMILY_STATE, 0, ACCESS},
    {"pmevent", "=u", OP_NOTHING, FAMILY_STATE},
    {"pmevent.mask", "=u", OP_NOTHING, FAMILY_STATE},

    /* A cache policy is opaque, and no access here reads one. */
    {"createpolicy.fractional", "t=?u", OP_NOTHING, FAMILY_STATE, ONLY(B64), ACCESS},
    {"createpolicy.range", "t=auu", OP_NOTHING, FAMILY_STATE, ONLY(B64), ACCESS},
    {"createpolicy.cvt", "t=t", OP_NOTHING, FAMILY_STATE, ONLY(B64), ACCESS},

    {"cp.async", NULL, OP_COPY_ASYNC, FAMILY_MEMORY, 0, ACCESS},
    {"cp.async.commit_group", "=", OP_COPY_COMMIT, FAMILY_STATE},
    {"cp.async.wait_group", "=u", OP_COPY_WAIT, FAMILY_STATE},
    {"cp.async.wait_all", "=", OP_COPY_WAIT_ALL, FAMILY_STATE},
    {"cp.async.mbarrier.arrive", "=a", OP_COPY_ARRIVE, FAMILY_STATE, ONLY(B64), ACCESS},
    {"cp.async.mbarrier.arrive.noinc", "=a", OP_COPY_ARRIVE_COUNTED, FAMILY_MEMORY, ONLY(B64),
     ACCESS},
    {"mbarrier.init", "=au", OP_MBARRIER_INIT, FAMILY_MEMORY, ONLY(B64), ACCESS},
    {"mbarrier.inval", "=a", OP_NOTHING, FAMILY_STATE, ONLY(B64), ACCESS},
    {"mbarrier.arrive", "t=a?u", OP_MBARRIER_ARRIVE, FAMILY_MEMORY, ONLY(B64), ACCESS},
    {"mbarrier.arrive.noComplete", "t=au", OP_MBARRIER_ARRIVE, FAMILY_MEMORY, ONLY(B64), ACCESS},
    {"mbarrier.arrive_drop", "t=a?u", OP_MBARRIER_DROP, FAMILY_MEMORY, ONLY(B64), ACCESS},
    {"mbarrier.arrive_drop.noComplete", "t=au", OP_MBARRIER_DROP, FAMILY_MEMORY, ONLY(B64), ACCESS},
    {"mbarrier.pending_count", "u=t", OP_UNPACK, FAMILY_BITS, ONLY(B64)},
    {"mbarrier.test_wait", "p=at", OP_MBARRIER_TEST, FAMILY_MEMORY, ONLY(B64), ACCESS},
    {"mbarrier.test_wait.parity", "p=au", OP_MBARRIER_TEST_PARITY, FAMILY_MEMORY, ONLY(B64),
     ACCESS},

    {"ldmatrix", "f=a", OP_LOAD_MATRIX, FAMILY_MATRIX, ONLY(B16),
     MATRIX | ACCEPTS_SPACE | ACCEPTS_VECTOR | FLAG_TRANSPOSE},
    {"movmatrix", "u=u", OP_MOVE_MATRIX, FAMILY_MATRIX, ONLY(B16), MATRIX | FLAG_TRANSPOSE},
    {"mma", "f=fff", OP_MMA, FAMILY_MATRIX, ANY_TYPE, PRODUCT},
    {"mma.and.popc", "f=fff", OP_MMA, FAMILY_MATRIX, ONLY(S32), MATRIX},
    {"mma.xor.popc", "f=fff", OP_MMA, FAMILY_MATRIX, ONLY(S32), MATRIX, PRODUCT_XOR},
    {"mma.sp", "f=fffuu", OP_MMA, FAMILY_MATRIX, ANY_TYPE, PRODUCT, PRODUCT_SPARSE},
    {"mma.sp::ordered_metadata", "f=fffuu", OP_MMA, FAMILY_MATRIX, ANY_TYPE, PRODUCT,
     PRODUCT_SPARSE},
    {"wmma.load.a", "f=a?u", OP_WMMA_LOAD_A, FAMILY_MATRIX, ANY_TYPE, MATRIX | ACCEPTS_SPACE},
    {"wmma.load.b", "f=a?u", OP_WMMA_LOAD_B, FAMILY_MATRIX, ANY_TYPE, MATRIX | ACCEPTS_SPACE},
    {"wmma.load.c", "f=a?u", OP_WMMA_LOAD_C, FAMILY_MATRIX, ANY_TYPE, MATRIX | ACCEPTS_SPACE},
    {"wmma.store.d", "=af?u", OP_WMMA_STORE, FAMILY_MATRIX, ANY_TYPE, MATRIX | ACCEPTS_SPACE},
    {"wmma.mma", "f=fff", OP_WMMA, FAMILY_MATRIX, ANY_TYPE, PRODUCT},
    {"wmma.mma.and.popc", "f=fff", OP_WMMA, FAMILY_MATRIX, ONLY(S32), MATRIX},
    {"wmma.mma.xor.popc", "f=fff", OP_WMMA, FAMILY_MATRIX, ONLY(S32), MATRIX, PRODUCT_XOR},
};

static const struct modifier {
    const char *name;
    uint32_t kind;  /* enum flag and enum accepts */
    unsigned value; /* a rounding or a vector's width */
    uint8_t semantics;
} modifiers[] = {
    {"rn", ACCEPTS_ROUNDING, ROUND_NEAREST},
    {"rz", ACCEPTS_ROUNDING, ROUND_ZERO},
    {"rm", ACCEPTS_ROUNDING, ROUND_DOWN},
    {"rp", ACCEPTS_ROUNDING, ROUND_UP},
    {"rna", ACCEPTS_ROUNDING, ROUND_AWAY},
    {"rni", ACCEPTS_ROUNDING | FLAG_INTEGRAL, ROUND_NEAREST},
    {"rzi", ACCEPTS_ROUNDING | FLAG_INTEGRAL, ROUND_ZERO},
    {"rmi", ACCEPTS_ROUNDING | FLAG_INTEGRAL, ROUND_DOWN},
    {"rpi", ACCEPTS_ROUNDING | FLAG_INTEGRAL, ROUND_UP},
    {"v2", ACCEPTS_VECTOR, 2},
    {"v4", ACCEPTS_VECTOR, 4},
    {"x1", ACCEPTS_VECTOR, 1},
    {"x2", ACCEPTS_VECTOR, 2},
    {"x4", ACCEPTS_VECTOR, 4},
    {"ftz", FLAG_FTZ},
    {"sat", FLAG_SATURATE},
    {"satfinite", FLAG_FINITE},
    {"approx", FLAG_APPROXIMATE},
    {"relu", FLAG_RELU},
    {"NaN", FLAG_NAN},
    {"clamp", FLAG_CLAMP},
    {"wrap", 0},
    {"trans", FLAG_TRANSPOSE},
    {"sync", ACCEPTS_SYNC},
    {"aligned", ACCEPTS_SYNC, .semantics = SEMANTICS_ALIGNED},
    {"volatile", FLAG_POLLS, .semantics = SEMANTICS_VOLATILE},
    {"relaxed", FLAG_POLLS, .semantics = SEMANTICS_ATOMIC},
    {"acquire", FLAG_POLLS, .semantics = SEMANTICS_ATOMIC | SEMANTICS_ACQUIRE},
    {"cv", FLAG_POLLS, .semantics = SEMANTICS_VOLATILE},
    {"release", FLAG_POLLS, .semantics = SEMANTICS_ATOMIC | SEMANTICS_RELEASE},
    {"acq_rel", ACCEPTS_HINTS, .semantics = SEMANTICS_ACQUIRE | SEMANTICS_RELEASE},
    {"sc", ACCEPTS_HINTS},
    {"weak", ACCEPTS_HINTS},
    {"mmio", ACCEPTS_HINTS},
    {"cta", ACCEPTS_HINTS, .semantics = SEMANTICS_BLOCK_SCOPE},
    {"gl", ACCEPTS_HINTS},
    {"gpu", ACCEPTS_HINTS},
    {"sys", ACCEPTS_HINTS},
    {"nc", ACCEPTS_HINTS, .semantics = SEMANTICS_READ_ONLY},
    {"ca", ACCEPTS_HINTS},
    {"cg", ACCEPTS_HINTS, .semantics = SEMANTICS_VOLATILE},
    {"cs", ACCEPTS_HINTS},
    {"lu", ACCEPTS_HINTS},
    {"wb", ACCEPTS_HINTS},
    {"wt", ACCEPTS_HINTS},
    {"noftz", ACCEPTS_HINTS},
};

static bool read_comparison(struct token word, struct instruction *instruction)
{
    enum {
        LESS = OUTCOME_LESS,
        EQUAL = OUTCOME_EQUAL,
        MORE = OUTCOME_GREATER
    };
    static const struct {
        const char *name;
        const char *or_unordered;
        const char *of_unsigned;
        uint8_t outcomes;
    } comparisons[] = {
        {"eq", "equ", "", EQUAL},  {"ne", "neu", "", LESS | MORE},
        {"lt", "ltu", "lo", LESS}, {"le", "leu", "ls", LESS | EQUAL},
        {"gt", "gtu", "hi", MORE}, {"ge", "geu", "hs", MORE | EQUAL},
        {"", "nan", "", 0},        {"num", "", "", LESS | EQUAL | MORE},
    };

    for (size_t i = 0; i < COUNT_OF(comparisons); i++) {
        bool unordered = token_is(word, comparisons[i].or_unordered);

        if (unordered || token_is(word, comparisons[i].name) ||
            token_is(word, comparisons[i].of_unsigned)) {
            instruction->comparison = comparisons[i].outcomes | (unordered ? OUTCOME_UNORDERED : 0);
            return true;
        }
    }
    return false;
}

/* shape = "m" number "n" number [ "k" number ] */
static bool read_shape(struct token word, struct matrix_shape *shape)
{
    uint16_t sizes[3] = {0};
    uint32_t at = 0;

    for (int i = 0; i < 3 && at < word.length; i++) {
        if (word.text[at++] != "mnk"[i])
            return false;
        while (at < word.length && sizes[i] < (i < 2 ? 10 : 100) && word.text[at] >= '0' &&
               word.text[at] <= '9')
            sizes[i] = sizes[i] * 10 + (word.text[at++] - '0');
    }
    if (at < word.length || sizes[0] == 0 || sizes[1] == 0)
        return false;

    shape->m = sizes[0];
    shape->n = sizes[1];
    shape->k = sizes[2];
    return true;
}

static bool read_matrix_modifier(struct token word, struct spelling *spelling,
                                 struct matrix_shape *shape)
{
    if ((token_is(word, "row") || token_is(word, "col")) && spelling->layout_count < 2)
        shape->column_major[spelling->layout_count++] = token_is(word, "col");
    else if (!read_shape(word, shape))
        return false;

    spelling->modifiers |= ACCEPTS_SHAPE;
    return true;
}

/* False if the word is no modifier, and so is a part of the opcode's name. */
static bool read_modifier(struct token word, struct spelling *spelling,
                          struct instruction *instruction)
{
    enum space space;

    if (spelling->type_count < COUNT_OF(spelling->types) &&
        type_from_name(word, &spelling->types[spelling->type_count])) {
        spelling->type_count++;
        return true;
    }
    if (space_from_name(word, &space) && space != SPACE_REGISTER) {
        instruction->space = space;
        spelling->modifiers |= ACCEPTS_SPACE;
        return true;
    }
    if (strncmp(word.text, "L1", 2) == 0 || strncmp(word.text, "L2", 2) == 0) {
        spelling->modifiers |= ACCEPTS_HINTS;
        return true;
    }

    for (const struct modifier *known = modifiers; known < modifiers + COUNT_OF(modifiers);
         known++) {
        if (!token_is(word, known->name))
            continue;

        spelling->modifiers |= known->kind;
        instruction->semantics |= known->semantics;
        if (known->kind & ACCEPTS_ROUNDING)
            instruction->rounding = known->value;
        if (known->kind & ACCEPTS_VECTOR)
            spelling->vector_width = known->value;
        return true;
    }
    return read_matrix_modifier(word, spelling, &instruction->matrix);
}

static bool types_fit(const struct opcode *opcode, const struct spelling *spelling)
{
    if (opcode->types == 0)
        return spelling->type_count == 0;
    if (!type_in(spelling->types[0], opcode->types))
        return false;
    if (opcode->family == FAMILY_MATRIX || opcode->operation == OP_VIDEO_2 ||
        opcode->operation == OP_VIDEO_4)
        return true;

    if (!opcode->form || !strchr(opcode->form, 's'))
        return spelling->type_count == 1;
    return type_in(spelling->types[1], STORED) &&
           (spelling->type_count == 2 || opcode->operation == OP_CONVERT_PACK);
}

static const struct opcode *find_opcode(const char *name, const struct spelling *spelling)
{
    for (const struct opcode *opcode = opcodes; opcode < opcodes + COUNT_OF(opcodes); opcode++) {
        if (opcode->name[0] == name[0] && strcmp(opcode->name, name) == 0 &&
            types_fit(opcode, spelling) && (spelling->modifiers & ~opcode->accepts) == 0)
            return opcode;
    }
    return NULL;
}

bool opcode_read(struct lexer *lexer, struct spelling *spelling, struct instruction *instruction)
{
    char name[48];
    struct token word;

    *spelling = (struct spelling){.vector_width = 1};
    if (!lexer_accept_name(lexer, &word))
        return false;

    bool needs_comparison = token_is(word, "set") || token_is(word, "setp") ||
                            token_is(word, "vset2") || token_is(word, "vset4");
    bool is_video = word.text[0] == 'v' && strchr("24", word.text[word.length - 1]);
    int stem_length = token_is(word, "barrier") ? 3 : (int)word.length;
    size_t length = snprintf(name, sizeof name, "%.*s", stem_length, word.text);

    instruction->semantics = token_is(word, "bar") ? SEMANTICS_ALIGNED : 0;
    while (lexer->token.kind == TOKEN_DIRECTIVE && length < sizeof name) {
        word = lexer_take(lexer);
        if (needs_comparison && read_comparison(word, instruction))
            needs_comparison = false;
        else if (is_video && token_is(word, "add"))
            spelling->accumulates = true;
        else if (!read_modifier(word, spelling, instruction))
            length +=
                snprintf(name + length, sizeof name - length, ".%.*s", (int)word.length, word.text);
    }

    spelling->opcode = find_opcode(name, spelling);
    if (!spelling->opcode || needs_comparison)
        return false;

    instruction->operation = spelling->opcode->operation;
    instruction->family = spelling->opcode->family;
    instruction->mode = spelling->opcode->mode;
    instruction->type = spelling->types[0];
    instruction->source_type = spelling->types[1];
    instruction->flags = (uint16_t)spelling->modifiers;

    /* Its .cg says only which cache the data passes through. */
    if (instruction->operation == OP_COPY_ASYNC)
        instruction->semantics = 0;
    return true;
}
