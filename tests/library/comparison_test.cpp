#include "comparison.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdlib>

namespace heddle::library_test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// `./dev fuzz` asks for more.
std::uint64_t number_of_sequences() {
  const char* given = std::getenv("HEDDLE_LIBRARY_SEQUENCES");
  return given != nullptr ? std::stoull(given) : 3;
}

TEST(LibraryTable, AgreesWithNativeRuns) {
  for (std::uint64_t seed = 1; seed <= number_of_sequences(); seed++)
    ASSERT_THAT(Comparison(generate(seed)).disagreements(), IsEmpty()) << "seed " << seed;
}

TEST(NativeComparison, CatchesAWriteThatIsDeclaredAsARead) {
  Comparison comparison({Call{"", "frexp(2.5, (int*)A)"}});
  ASSERT_THAT(comparison.disagreements(), IsEmpty());
  std::ranges::replace(comparison.declared(), Declared::written, Declared::read);
  EXPECT_THAT(comparison.disagreements(), ElementsAre(HasSubstr("writes outside its effect")));
}

TEST(NativeComparison, CatchesAReadThatIsNotDeclared) {
  Comparison comparison({Call{"strcpy(A, \"2.5\")", "atof(A)"}});
  ASSERT_THAT(comparison.disagreements(), IsEmpty());
  comparison.declared()[2] = Declared::nothing;
  EXPECT_THAT(comparison.disagreements(), ElementsAre(HasSubstr("natively")));
}

}  // namespace
}  // namespace heddle::library_test
