#pragma once

#include "remote/model_list.h"

namespace blindspot {

struct ChatReply {
  std::string text;  ///< Less any thinking aloud.
  bool whole;        ///< False if it was cut off.
};

/// A model behind OpenAI-style chat. Each reply is kept in the user's cache folder as it comes, so that no
/// question is paid for twice. Any thread may call it.
class ChatServer {
 public:
  ChatServer(const std::string& name, Progress& progress);

  const Server& server() const { return server_; }
  const std::string& model() const { return model_.id; }

  /// `request` has the messages and the sampling. It gets one choice: some servers ignore `n`.
  ChatReply reply(Json request) const;

 private:
  Server server_;
  ListedModel model_;
};

}  // namespace blindspot
