// A member function with private state, a reference and an enumeration.
namespace shop {

enum class Mode { fast, careful };

struct Item {
  int price;
  Item* next;
};

class Till {
 public:
  int charge(const Item& item, Mode mode) const;

 private:
  int discount_;
};

int Till::charge(const Item& item, Mode mode) const {
  if (mode == Mode::careful) return 1;
  if (item.next == nullptr) return 2;
  if (item.next->price == discount_ + 7) return 3;
  return 4;
}

}  // namespace shop
