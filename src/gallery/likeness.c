#include "gallery/likeness.h"

#include "gallery/signature.h"

int et_likeness_make(et_describer *describer, const et_crop *crops, int count, void **bytes,
                     size_t *size)
{
    et_signature *signature;
    const int status = et_signature_of_crops(&signature, describer, crops, count, false);
    if (!status) {
        *bytes = signature;
        *size = et_signature_size(signature);
    }
    return status;
}
