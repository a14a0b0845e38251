#pragma once

#include <string>
#include <string_view>

#include "webhook/decision.h"

namespace usher::webhook {

// Appends the AdmissionReview or ImageReview that answers the request.
void write_reply(Endpoint endpoint, const Decision& decision, std::string& out);

// The API server puts the webhook's name and "/" before an audit annotation's key, and drops the
// annotation unless the rest is a plain name of at most 63 characters.
std::string webhook_annotation_key(std::string_view key);

}  // namespace usher::webhook
