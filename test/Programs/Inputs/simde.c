// Runs SIMDe's portable versions of x86 and NEON intrinsics on pseudo-random
// vectors, and prints a digest of each one's results.
#define SIMDE_NO_NATIVE
#include <simde/arm/neon.h>
#include <simde/x86/avx2.h>
#include <simde/x86/fma.h>
#include <stdio.h>
#include <string.h>

static unsigned long long State = 1, Hash;

/// Every float and double in the bytes is finite and of moderate size, since
/// NaNs and conversions out of range have no single right result.
static void fill(void *Vector, int Size, int IsFloat) {
  for (int I = 0; I < Size; I += 4) {
    State = State * 6364136223846793005 + 1442695040888963407;
    unsigned Word = State >> 32;
    if (IsFloat)
      Word = (Word & 0x80ffffff) | 0x40000000;
    memcpy((char *)Vector + I, &Word, 4);
  }
}

static void absorb(const void *Vector, int Size) {
  for (int I = 0; I < Size; ++I)
    Hash = (Hash ^ ((const unsigned char *)Vector)[I]) * 0x100000001b3;
}

#define TEST(Type, IsFloat, Name, ...)                                         \
  __attribute__((constructor)) static void test_##Name(void) {                 \
    for (int I = 0; I < 20; ++I) {                                             \
      simde_##Type V[3];                                                       \
      fill(V, sizeof V, IsFloat);                                              \
      __auto_type Result = simde_##Name(__VA_ARGS__);                          \
      absorb(&Result, sizeof Result);                                          \
    }                                                                          \
    printf("%s %016llx\n", #Name, Hash);                                       \
  }
#define A V[0]
#define AB V[0], V[1]
#define ABC V[0], V[1], V[2]
#define AVX(Name, ...) TEST(_m256i, 0, mm256_##Name, __VA_ARGS__)
#define SSE(Name, ...) TEST(_m128i, 0, mm_##Name, __VA_ARGS__)
#define PS(Name, ...) TEST(_m256, 1, mm256_##Name, __VA_ARGS__)
#define PD(Name, ...) TEST(_m256d, 1, mm256_##Name, __VA_ARGS__)
#define NEON(Type, Name, ...) TEST(Type##_t, 0, Name, __VA_ARGS__)

// clang-format off
AVX(abs_epi8, A) AVX(add_epi64, AB) AVX(adds_epi8, AB) AVX(adds_epu16, AB)
AVX(alignr_epi8, AB, 5) AVX(andnot_si256, AB) AVX(avg_epu8, AB)
AVX(blend_epi16, AB, 0x5a) AVX(blendv_epi8, ABC) AVX(bslli_epi128, A, 3)
AVX(cmpeq_epi8, AB) AVX(cmpgt_epi16, AB) AVX(cmpgt_epi64, AB)
AVX(cvtepi32_ps, A) AVX(hadd_epi16, AB) AVX(hsubs_epi16, AB)
AVX(madd_epi16, AB) AVX(maddubs_epi16, AB) AVX(max_epi8, AB) AVX(min_epu32, AB)
AVX(movemask_epi8, A) AVX(mpsadbw_epu8, AB, 9) AVX(mul_epi32, AB)
AVX(mul_epu32, AB) AVX(mulhi_epi16, AB) AVX(mulhrs_epi16, AB)
AVX(mullo_epi32, AB) AVX(packs_epi16, AB) AVX(packus_epi32, AB)
AVX(permute4x64_epi64, A, 0x1b) AVX(permutevar8x32_epi32, AB) AVX(sad_epu8, AB)
AVX(shuffle_epi8, AB) AVX(shufflehi_epi16, A, 0x93) AVX(sign_epi8, AB)
AVX(slli_epi64, A, 37) AVX(srai_epi16, A, 5) AVX(srav_epi32, AB)
AVX(srlv_epi64, AB) AVX(subs_epu8, AB) AVX(testz_si256, AB)
AVX(unpackhi_epi8, AB) AVX(unpacklo_epi32, AB)
SSE(cvtepi8_epi64, A) SSE(cvtepu16_epi32, A) SSE(cvtepi32_pd, A)
SSE(extract_epi16, A, 5) SSE(insert_epi8, A, 77, 11) SSE(minpos_epu16, A)
PS(add_ps, AB) PS(addsub_ps, AB) PS(cmp_ps, AB, SIMDE_CMP_LE_OQ)
PS(cvtps_epi32, A) PS(cvttps_epi32, A) PS(div_ps, AB) PS(floor_ps, A)
PS(fmadd_ps, ABC) PS(hadd_ps, AB) PS(max_ps, AB) PS(movemask_ps, A)
PD(blendv_pd, ABC) PD(ceil_pd, A) PD(cvtpd_ps, A) PD(div_pd, AB) PD(mul_pd, AB)
NEON(int8x16, vabdq_s8, AB) NEON(uint8x16, vaddlvq_u8, A)
NEON(int32x4, vaddvq_s32, A) NEON(uint8x16, vbslq_u8, ABC)
NEON(int16x8, vclsq_s16, A) NEON(uint32x4, vclzq_u32, A)
NEON(uint8x16, vcntq_u8, A) NEON(int8x8, vext_s8, AB, 3)
NEON(int16x8, vhaddq_s16, AB) NEON(uint16x8, vmaxvq_u16, A)
NEON(int16x4, vmull_s16, AB) NEON(int32x4, vpaddlq_s32, A)
NEON(int64x2, vqaddq_s64, AB) NEON(int16x8, vqdmulhq_s16, AB)
NEON(int32x4, vqmovn_s32, A) NEON(int16x8, vqrdmulhq_s16, AB)
NEON(uint8x16, vqtbl1q_u8, AB) NEON(uint8x16, vrbitq_u8, A)
NEON(int16x8, vrev64q_s16, A) NEON(int32x4, vrshrq_n_s32, A, 7)
NEON(uint8x8, vtrn_u8, AB) NEON(int16x8, vzipq_s16, AB)

int main(void) { return 0; }
