// A plugin of clang's front end. Debug information lacks the constructors that are templates or are
// inherited, so this tells the recipes how many a class has: it gives `__heddle_recipes::Constructors<T>` the
// member `count`.
#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/Frontend/FrontendPluginRegistry.h>

#include <cstdint>
#include <limits>

namespace heddle::instrument {
namespace {

using namespace clang;

/// A template stands for any number of constructors.
constexpr std::uint64_t countless = std::numeric_limits<std::uint64_t>::max();

/// Whether a caller outside the class can make a new value with it. `found` may be inherited.
bool makes_new_value(const NamedDecl& found) {
  const NamedDecl* declared = found.getUnderlyingDecl();
  const auto* constructor = dyn_cast_or_null<CXXConstructorDecl>(declared->getAsFunction());
  if (constructor == nullptr || declared->getAccess() != AS_public) return false;
  if (constructor->isDeleted() || constructor->isImplicit()) return false;
  const bool is_inherited = isa<UsingShadowDecl>(found);
  if (is_inherited && constructor->param_empty()) return false;
  return !constructor->isCopyOrMoveConstructor();
}

std::uint64_t count_constructors(const CXXRecordDecl& record) {
  ASTContext& context = record.getASTContext();
  const CanQualType type = context.getCanonicalType(context.getRecordType(&record));
  std::uint64_t count = 0;
  for (const NamedDecl* found : record.lookup(context.DeclarationNames.getCXXConstructorName(type))) {
    if (!makes_new_value(*found)) continue;
    if (isa<FunctionTemplateDecl>(found->getUnderlyingDecl())) return countless;
    ++count;
  }
  return count;
}

void add_constant(CXXRecordDecl& record, StringRef name, std::uint64_t value) {
  ASTContext& context = record.getASTContext();
  const QualType type = context.getSizeType();
  const SourceLocation place = record.getLocation();
  VarDecl* member =
      VarDecl::Create(context, &record, place, place, &context.Idents.get(name), type.withConst(),
                      /*TInfo=*/nullptr, SC_Static);
  member->setInit(IntegerLiteral::Create(context, context.MakeIntValue(value, type), type, place));
  member->setConstexpr(true);
  member->setImplicitlyInline();
  member->setAccess(AS_public);
  record.addDecl(member);
}

class ConstructorCounter : public ASTConsumer {
 public:
  /// clang calls this for each instantiation of a class template too, before anything looks into it.
  void HandleTagDeclDefinition(TagDecl* definition) override {
    auto* question = dyn_cast<ClassTemplateSpecializationDecl>(definition);
    if (question == nullptr || question->getName() != "Constructors") return;
    const auto* scope = dyn_cast<NamespaceDecl>(question->getDeclContext());
    if (scope == nullptr || scope->getName() != "__heddle_recipes") return;
    const CXXRecordDecl* record = question->getTemplateArgs()[0].getAsType()->getAsCXXRecordDecl();
    if (record != nullptr) add_constant(*question, "count", count_constructors(*record));
  }
};

class Action : public PluginASTAction {
 public:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& /*compiler*/,
                                                 StringRef /*file*/) override {
    return std::make_unique<ConstructorCounter>();
  }

  bool ParseArgs(const CompilerInstance& /*compiler*/,
                 const std::vector<std::string>& /*arguments*/) override {
    return true;
  }

  ActionType getActionType() override { return AddBeforeMainAction; }
};

const FrontendPluginRegistry::Add<Action> registration("heddle-constructors",
                                                       "counts constructors for recipes");

}  // namespace
}  // namespace heddle::instrument
