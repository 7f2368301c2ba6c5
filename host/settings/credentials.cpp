#include "settings/credentials.hpp"

namespace myriad {

std::string without_credentials(std::string_view text) {
  constexpr std::size_t none = std::string_view::npos;
  std::string shown;
  for (std::size_t scheme_end = 0; (scheme_end = text.find("://")) != none;) {
    shown += text.substr(0, scheme_end + 3);
    text.remove_prefix(scheme_end + 3);
    std::string_view url = text.substr(0, text.find_first_of(" \"\n"));
    text.remove_prefix(url.size());

    // People leave passwords unescaped, so a `@` after a `?` may end one or be part of one. Then nothing is shown.
    const std::size_t at = url.rfind('@'), query = url.find_first_of("?=");
    if (at != none) shown += hidden_mark;
    if (at != none && query < at) continue;
    const std::size_t begin = at == none ? 0 : at;
    shown += url.substr(begin, query == none ? none : query + 1 - begin);
    if (query != none) shown += hidden_mark;
  }
  return shown += text;
}

}  // namespace myriad
