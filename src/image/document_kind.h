#pragma once

#include "document/value.h"

// Google's documents name no kind, so they are told by their fields.
namespace usher::image {

enum class DocumentKind { kOther, kPolicy, kPlatformPolicy, kAttestor, kOccurrences };

DocumentKind kind_of_item(Value value);

// gcloud lists resources as an array, and the REST API as a map that holds one. Null for no list.
Value listed_items(Value value);

// For a list, the kind of the first item that has one.
DocumentKind kind_of_document(Value value);

}  // namespace usher::image
