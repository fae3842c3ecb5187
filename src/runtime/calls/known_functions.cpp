#include "runtime/calls/known_functions.hpp"

#include <algorithm>

namespace heddle::rt {
namespace {

struct Family {
  KnownFunction function;
  /// Symbols, with a space after each. A final `*` matches anything.
  std::string_view symbols;
};

using enum Behaviour;

// The first match counts.
constexpr Family families[] = {
    {{modelled, 0b1000}, "pthread_create "},
    {{modelled, 0b100}, "thrd_create "},
    {{modelled, 0b1}, "pthread_exit exit _exit sleep usleep __heddle_assume __VERIFIER_assume klee_assume "},
    {{modelled, 0b11}, "__heddle_range klee_range "},
    // The size of a sized `delete` is not used.
    {{modelled, 0b110}, "_Zdl* _Zda* "},
    {{modelled},
     "_Znw* _Zna* reallocarray pthread_self pthread_equal thrd_current thrd_equal pthread_getspecific "
     "tss_get "
     "__errno_location __tls_get_addr __ctype_* getpid gettid getpagesize pthread_attr_* pthread_mutexattr_* "
     "pthread_condattr_* pthread_rwlockattr_* pthread_barrierattr_* pthread_cond_init pthread_rwlock_init "
     "pthread_spin_init pthread_spin_destroy sem_destroy mtx_init cnd_init pthread_key_delete tss_delete "
     "pthread_yield longjmp _longjmp siglongjmp __longjmp_chk _Exit quick_exit "
     "_ZNSt18condition_variable* _ZNSt6thread4join* _ZNSt6thread6detach* _ZNSt6thread20hardware* "
     "_ZNSt6chrono3_V2* _ZNSt28__atomic_futex_unsigned_base* _ZNSt11this_thread* __cxa_allocate_exception "},
    {{keeps}, "pthread_setspecific tss_set "},
    {{makes_context}, "makecontext "},
    {{.behaviour = prints, .format = 0}, "printf "},
    {{.behaviour = prints, .string = 0}, "puts perror "},
    {{.behaviour = prints, .stream = 0, .format = 1}, "fprintf "},
    {{.behaviour = prints, .stream = 1, .string = 0}, "fputs fputs_unlocked "},
    {{.behaviour = independent, .format = 1}, "sprintf asprintf "},
    {{.behaviour = independent, .format = 2}, "snprintf "},
    {{shares_exception}, "_ZNSt15__exception_ptr13exception_ptr10_M_release* "},
    {{leaves_catch}, "__cxa_end_catch "},
    {{throws}, "__cxa_throw _ZSt*__throw_* _ZSt17rethrow_exception* "},
    {{transparent},
     "setjmp _setjmp __sigsetjmp atexit __cxa_* __dynamic_cast _Unwind_* __gxx_personality_v0 __once_proxy "
     "__pthread_* _pthread_cleanup_* _ZNSt6thread15_M_start_thread* _ZNSt6thread6_State* _ZSt9terminatev "
     "_ZNSt15__exception_ptr* _ZNKSt15__exception_ptr* _ZSt17current_exceptionv _ZSt1*uncaught_exception* "
     "_ZNSt13__future_base* _ZNSt9exceptionD* _ZNSt8ios_base4Init* _ZNSaI* _ZSt25notify_all_at_thread_exit* "
     "feof ferror fileno clearerr "},
    {{prints}, "vprintf putchar putchar_unlocked __printf_chk __vprintf_chk wprintf "},
    {{prints, 0, 0},
     "vfprintf __fprintf_chk __vfprintf_chk fflush __overflow setbuf setvbuf _ZNSols* "
     "_ZNSo9_M_insert* "
     "_ZNSo3put* _ZNSo5write* _ZNSo5flush* _ZSt16__ostream_insert* _ZStls* _ZSt4endl* _ZSt5flush* "},
    {{prints, 0, 1}, "fputc putc fputc_unlocked putc_unlocked "},
    {{prints, 0, 3}, "fwrite fwrite_unlocked "},
    {{scans}, "scanf vscanf __isoc99_scanf __isoc99_vscanf __isoc23_scanf gets getchar_unlocked getwchar "},
    {{pure},
     "strlen strnlen strcmp strncmp strcasecmp strncasecmp strchr strrchr strstr strspn strcspn strpbrk "
     "memcmp "
     "bcmp memchr memrchr wcslen wcscmp wmemcmp abs labs llabs div ldiv atoi atol atoll atof toupper tolower "
     "is* "
     "getenv ffs* "},
    {{independent},
     "mem* bzero bcopy explicit_bzero strcpy strncpy stpcpy strcat strncat strdup strndup strtok_r strsep "
     "strtol* strtoul* strtod strtof strerror* strftime wcs* wmem* mbsto* vsprintf "
     "vsnprintf "
     "vasprintf sscanf vsscanf __isoc99_sscanf __isoc99_vsscanf qsort qsort_r bsearch rand_r "
     "gmtime_r "
     "localtime_r mktime difftime sigemptyset sigfillset sigaddset sigdelset pthread_sigmask sched_* "
     "pthread_getschedparam pthread_setschedparam pthread_setaffinity_np prctl _ZN7testing* _ZNK7testing* "},
};

/// `substr` could throw, which needs the C++ library.
std::string_view head(std::string_view text, std::size_t size) { return {text.begin(), text.begin() + size}; }

bool matches(std::string_view pattern, std::string_view symbol) {
  const std::size_t star = pattern.find('*');
  if (star == std::string_view::npos) return pattern == symbol;
  if (!symbol.starts_with(head(pattern, star))) return false;
  pattern.remove_prefix(star + 1);
  // A star inside a pattern stands for the length in a mangled name.
  for (symbol.remove_prefix(star);
       !pattern.empty() && !symbol.empty() && symbol[0] >= '0' && symbol[0] <= '9';)
    symbol.remove_prefix(1);
  return pattern.empty() || matches(pattern, symbol);
}

bool lists(std::string_view symbols, std::string_view symbol) {
  for (std::size_t end; (end = symbols.find(' ')) != std::string_view::npos; symbols.remove_prefix(end + 1))
    if (matches(head(symbols, end), symbol)) return true;
  return false;
}

}  // namespace

KnownFunction classify(std::string_view symbol, std::string_view library, bool in_runtime) {
  const auto* family =
      std::ranges::find_if(families, [&](const Family& each) { return lists(each.symbols, symbol); });
  if (family != std::end(families) &&
      (!in_runtime || family->function.behaviour == modelled || symbol.ends_with("printf")))
    return family->function;
  if (in_runtime) {
    const bool reads_file =
        lists("read fread fgets fgetc* getc* getline getdelim __getdelim __uflow ", symbol);
    return symbol == "ungetc" ? KnownFunction{reads, 0b1} : KnownFunction{reads_file ? reads : modelled};
  }
  if (library.starts_with("libm.so") || library.starts_with("libgcc_s.so")) return {independent};
  // The C++ library keeps its state in the objects that it is given.
  return {library.starts_with("libstdc++.so") ? independent : stateful};
}

}  // namespace heddle::rt
