#pragma once

#include "advice/advice.h"

namespace usher::advice {

// What follows from the fields that a policy reads: `unknown-field`, `escaped-name`, the advice on
// null objects, and `unguarded-subresource`.
void advise_on_fields(const policy::Policy& policy, const PolicyContext& context,
                      PolicyAdvice& found);

// The line of a part of an expression.
int line_of(const policy::Policy& policy, const policy::Expression& expression,
            const cel::Expr& expr);

}  // namespace usher::advice
