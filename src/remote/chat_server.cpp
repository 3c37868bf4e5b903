#include "remote/chat_server.h"

#include "core/error.h"
#include "core/hash.h"
#include "dataset/text.h"
#include "remote/environment.h"

namespace blindspot {
namespace {

ChatReply reply_in(const Json& choice) {
  constexpr std::string_view kThoughtsEnd = "</think>";
  const Json& content = choice.at("message").value("content", Json());
  std::string text = content.is_null() ? "" : content.get<std::string>();
  if (const std::size_t end = text.rfind(kThoughtsEnd); end != std::string::npos)
    text.erase(0, end + kThoughtsEnd.size());
  text = std::string(trimmed(text));
  return {text.starts_with("<think>") ? "" : text, choice.value("finish_reason", Json()) != "length"};
}

}  // namespace

ChatServer::ChatServer(const std::string& name, Progress& progress) : server_(Address(name), progress) {
  const std::optional<ListedModel> model = find_listed_model(server_);
  if (!model) throw Error("{0} lists no models; name one as {0}#MODEL", server_.address().url);
  model_ = *model;
}

ChatReply ChatServer::reply(Json request) const {
  const Address& address = server_.address();
  request["model"] = model_.id;
  request[address.is_openai() ? "max_completion_tokens" : "max_tokens"] = address.tokens;
  const fs::path stored =
      cache_home() / "blindspot/replies-1" / (digest(pretty({address.url, request})) + ".json");
  if (fs::exists(stored)) {
    const Json kept = Json::parse(read_file(stored));
    return {kept.at("text"), kept.at("whole")};
  }

  ChatReply reply;
  server_.ask({model_.base + "/chat/completions", request},
              [&](const Json& answer) { reply = reply_in(answer.at("choices").at(0)); });
  if (!reply.text.empty()) write_file(stored, pretty({{"text", reply.text}, {"whole", reply.whole}}));
  return reply;
}

}  // namespace blindspot
